from wyb import WybError


class Diverged(WybError):
    """A run's weights grew without bound. Its folder keeps the last good ones."""
