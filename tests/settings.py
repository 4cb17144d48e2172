import atexit
import os
import shutil
import tempfile

os.environ["TARJIH_HOME"] = tempfile.mkdtemp(prefix="tarjih-tests-")
atexit.register(shutil.rmtree, os.environ["TARJIH_HOME"], ignore_errors=True)

from config.settings import *  # noqa: E402, F403

CELERY_BROKER_URL = "memory://"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
