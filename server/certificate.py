"""A certificate for localhost. It is no authority, so trusting it vouches for no other name."""

from __future__ import annotations

import os
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from sheetdesigner import OutputError

_LIFE = timedelta(days=820)  # macOS refuses more than 825
_PEM = serialization.Encoding.PEM


class Certificate:
    def __init__(self, folder: Path) -> None:
        self.path, self.key_path = folder / "localhost.crt", folder / "localhost.key"

    def read(self) -> x509.Certificate | None:
        try:
            return x509.load_pem_x509_certificate(self.path.read_bytes())
        except (OSError, ValueError):
            return None

    @property
    def thumbprint(self) -> str | None:
        """The hash by which the system's certificate stores name it."""
        found = self.read()
        return found.fingerprint(hashes.SHA1()).hex().upper() if found else None

    def ensure(self) -> bool:
        """Make it if it is missing, damaged or about to expire, and say whether it is new."""
        found, now = self.read(), datetime.now(UTC)
        if found and self.key_path.exists() and found.not_valid_after_utc > now + timedelta(days=1):
            return False
        key = ec.generate_private_key(ec.SECP256R1())
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "SheetDesigner on localhost")])
        hosts = [x509.DNSName("localhost"), x509.IPAddress(ip_address("127.0.0.1"))]
        made = (
            x509.CertificateBuilder(
                name,
                name,
                key.public_key(),
                x509.random_serial_number(),
                now - timedelta(days=1),
                now + _LIFE,
            )
            .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
            .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
            .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
            .sign(key, hashes.SHA256())
        )
        secret = key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.remove()
            with open(self.key_path, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
                stream.write(secret)
            self.path.write_bytes(made.public_bytes(_PEM))
        except OSError as error:
            raise OutputError(
                f"cannot write the certificate in {self.path.parent}: {error.strerror}"
            ) from error
        return True

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
        self.key_path.unlink(missing_ok=True)
