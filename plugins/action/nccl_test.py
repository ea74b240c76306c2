from ._load import LoadBridge


class ActionModule(LoadBridge):
    MODULE = "nccl_test"
    CHECK = "nccl"
