from ._load import LoadBridge


class ActionModule(LoadBridge):
    MODULE = "training_sim"
    CHECK = "training"
