SET: dict = {}


def X(name, default):
    return SET.get(name, default)
