from ._load import LoadBridge


class ActionModule(LoadBridge):
    MODULE = "dcgm_diag"
    CHECK = "dcgm"
