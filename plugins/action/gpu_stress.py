from ._load import LoadBridge


class ActionModule(LoadBridge):
    MODULE = "gpu_stress"
    CHECK = "stress"
