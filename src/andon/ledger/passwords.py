"""Passwords, and the random secrets that stand in for them. Only their hashes are stored."""

import secrets
import unicodedata
from hashlib import sha256

from andon.base.errors import Fault, InputError
from andon.ledger.context import random_id

MIN_PASSWORD_LENGTH = 8


def hashed(password: str) -> str:
    from argon2 import PasswordHasher

    if len(password) < MIN_PASSWORD_LENGTH:
        raise InputError([Fault(f"A password needs at least {MIN_PASSWORD_LENGTH} characters")], code="short_password")
    return PasswordHasher().hash(_bytes(password))


def matches(stored: str | None, password: str) -> bool:
    from argon2 import PasswordHasher
    from argon2.exceptions import InvalidHashError, VerificationError

    if stored is None:
        # An unknown name takes as long to refuse as a wrong password.
        PasswordHasher().hash(_bytes(password))
        return False
    try:
        return PasswordHasher().verify(stored, _bytes(password))
    except (InvalidHashError, VerificationError):
        return False


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def new_recovery_code() -> str:
    """120 random bits that can be copied by hand."""
    return "-".join(random_id()[:6] for _ in range(4))


def digest(secret: str) -> str:
    """A random secret cannot be guessed, so it needs no slow hash."""
    return sha256(_bytes(secret)).hexdigest()


def recovery_digest(code: str) -> str:
    return digest("".join(filter(str.isalnum, code)).lower())


def _bytes(password: str) -> bytes:
    """Keyboards differ in how they compose an accented letter."""
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
