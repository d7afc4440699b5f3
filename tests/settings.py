from workbench.settings import *  # noqa: F403
