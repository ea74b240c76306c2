"""What hosts measure, as frozen dataclasses that both the host and the controller use.

A reading that could not be taken is None, and its owner's `unread` holds the reason under the same name.
Annotations here are evaluated on Python 3.9, so they spell `Optional` out.
"""
