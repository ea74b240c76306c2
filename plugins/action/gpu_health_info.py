from ._bridge import PassiveBridge


class ActionModule(PassiveBridge):
    CHECK = "health"
