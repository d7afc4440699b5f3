SECRET_KEY = "x"
INSTALLED_APPS = ["annotation", "learning"]
