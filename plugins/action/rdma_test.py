from ._load import LoadBridge


class ActionModule(LoadBridge):
    MODULE = "rdma_test"
    CHECK = "rdma"
