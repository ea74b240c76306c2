from ._load import LoadBridge


class ActionModule(LoadBridge):
    MODULE = "gpu_benchmark"
