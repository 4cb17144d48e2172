"""Everything that differs between sites comes from the environment; see docs/settings.md."""

import sqlite3
from datetime import timedelta
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zlib import crc32

import environ
from csp.constants import NONE, SELF, UNSAFE_INLINE

from config.home import data_folder, secret_key

env = environ.Env()
ROOT = Path(__file__).resolve().parent.parent
# In a wheel, the templates and static files lie inside the app.
ASSETS = ROOT / "products" if (ROOT / "products/templates").is_dir() else ROOT
HOME = data_folder()

DEBUG = False
SECRET_KEY = env.str("TARJIH_SECRET_KEY", default="") or secret_key(HOME)
PUBLIC_URL = env.str("TARJIH_URL", default="").rstrip("/")
PRIVATE = env.bool("TARJIH_PRIVATE", default=False)
YOUTUBE_API_KEY = env.str("YOUTUBE_API_KEY", default="")
YOUTUBE_API_URL = env.str("YOUTUBE_API_URL", default="https://www.googleapis.com/youtube/v3")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("TARJIH_HOSTS", default=[])]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_PROXY = PUBLIC_URL.startswith("https://")
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 31_536_000
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]

INSTALLED_APPS = [
    "config",
    "products",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "axes",
    "csp",
    "ninja",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "products.api.errors.one_error_shape",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "products.views.language.remember_language",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "products.views.access.refuse_oversized_requests",
    "products.views.shared.never_cache_fragments",
    "products.views.access.PrivateSiteMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "products.templatetags.tarjih",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]


def _wal_is_safe(version: tuple[int, ...]) -> bool:
    """Earlier releases are reported to corrupt a WAL database, rarely, with two writers."""
    return (
        version >= (3, 51, 3) or (3, 50, 7) <= version < (3, 51) or (3, 44, 6) <= version < (3, 45)
    )


_database: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": HOME / "tarjih.sqlite3",
}
if env.str("DATABASE_URL", default=""):
    _database = env.db_url("DATABASE_URL")
if _database["ENGINE"].endswith("sqlite3"):
    _journal = "WAL" if _wal_is_safe(sqlite3.sqlite_version_info) else "DELETE"
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # A large cache keeps a write off the file, and readers unblocked, until it commits.
        "init_command": f"PRAGMA journal_mode={_journal}; PRAGMA cache_size=-32000; PRAGMA secure_delete=ON",
    }
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = (
    env.str("CELERY_BROKER_URL", default="") or f"sqla+sqlite:///{HOME / 'broker.sqlite3'}"
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

# Only for rate limits, which the web server's processes share through it.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": HOME / "cache",
    }
}
REQUESTS_A_MINUTE = env.int("TARJIH_REQUESTS_A_MINUTE", default=600)
NINJA_PAGINATION_MAX_LIMIT = 200

MEDIA_ROOT = HOME / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
STATIC_ROOT = HOME / "static"
_plotly = distribution("plotly")
STATICFILES_DIRS = [ASSETS / "static", ("plotly", str(_plotly.locate_file("plotly/package_data")))]
# The address changes with the content, so browsers may keep the files for a year.
_own_files = b"".join(path.read_bytes() for path in sorted((ASSETS / "static").glob("*.*")))
STATIC_URL = f"/static/{crc32(_own_files + _plotly.version.encode()):x}/"
STATIC_ROOT.mkdir(exist_ok=True)
WHITENOISE_MAX_AGE = 31_536_000
STORAGES = {
    "default": env.json(
        "TARJIH_STORAGE", default={"BACKEND": "django.core.files.storage.FileSystemStorage"}
    ),
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedStaticFilesStorage"},
}

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "style-src": [SELF, UNSAFE_INLINE],  # Plotly styles its charts inline.
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_TEMPLATE = "account/locked.html"
AXES_CLIENT_IP_CALLABLE = "products.views.access.client_address"
AXES_VERBOSE = False
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ar", "العربية"), ("ur", "اردو")]
LOCALE_PATHS = [ROOT / "products/locale"]
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {"format": "%(asctime)s %(levelname)s %(name)s[%(process)d]: %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"products": {"level": env.str("TARJIH_LOG_LEVEL", default="WARNING")}},
}
