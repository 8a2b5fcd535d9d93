"""Real mail servers on loopback: aiosmtpd and Dovecot."""

import asyncio
import grp
import imaplib
import os
import pwd
import subprocess
import time
from contextlib import contextmanager
from email import message_from_bytes, policy
from pathlib import Path
from tempfile import TemporaryDirectory

from aiosmtpd.controller import Controller

from tests.servers import free_port, is_listening

DOVECOT = Path("/usr/sbin/dovecot")
MAIL_PASSWORD = "the mailbox's own"


class Smtp:
    """`recipients` and `verdict` are its answers. With no verdict, it keeps the mail and says nothing."""

    def __init__(self, **options):
        self.raw, self.envelopes, self.recipients, self.verdict = [], [], {}, "250 OK"
        self.port = free_port()
        self._controller = Controller(self, "127.0.0.1", self.port, server_hostname="test", **options)
        self._controller.start()

    @property
    def mails(self):
        return [message_from_bytes(each, policy=policy.default) for each in self.raw]

    def close(self):
        if not self._controller.loop.is_closed():
            self._controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        envelope.rcpt_tos.append(address)
        return self.recipients.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.verdict in (None, "250 OK"):
            self.raw.append(envelope.content)
            self.envelopes.append(envelope.rcpt_tos)
        return self.verdict or await asyncio.Event().wait()


class Account:
    """One user of Dovecot, with an empty mailbox."""

    def __init__(self, ports, user):
        self.ports, self.user = ports, user
        self.url = f"imap://{user}@127.0.0.1:{ports[0]}"

    def session(self):
        client = imaplib.IMAP4("127.0.0.1", self.ports[0])
        client.login(self.user, MAIL_PASSWORD)
        return client

    def put(self, *messages, folder="INBOX", when=None):
        with self.session() as client:
            for message in messages:
                assert client.append(folder, None, when and imaplib.Time2Internaldate(when), message)[0] == "OK"


_DOVECOT_SETTINGS = """\
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_failure_delay = 0
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
mail_location = maildir:{folder}/mail/%u
mail_fsync = never
passdb {{
  driver = passwd-file
  args = {folder}/passwords
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail/%u
}}
namespace inbox {{
  inbox = yes
  mailbox Gesendet {{
    auto = create
    special_use = \\Sent
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {ports[0]}
  }}
  inet_listener imaps {{
    port = {ports[1]}
  }}
}}
"""


@contextmanager
def dovecot(certificate):
    """Yields accounts that nobody has used."""
    owner = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("dovecot")  # it keeps no mail as root
    ports, users = (free_port(), free_port()), [f"user{number}" for number in range(50)]
    with TemporaryDirectory() as name:
        folder = Path(name)
        os.chown(folder, owner.pw_uid, owner.pw_gid)
        certificate.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
        (folder / "passwords").write_text("".join(f"{user}:{{PLAIN}}{MAIL_PASSWORD}\n" for user in users))
        names = {"user": owner.pw_name, "group": grp.getgrgid(owner.pw_gid).gr_name}
        (folder / "settings").write_text(_DOVECOT_SETTINGS.format(folder=folder, ports=ports, **names))
        server = subprocess.Popen([DOVECOT, "-F", "-c", folder / "settings"])
        try:
            while not is_listening(ports[0]):
                assert server.poll() is None, "Dovecot did not start"
                time.sleep(0.02)
            yield (Account(ports, user) for user in users)
        finally:
            server.terminate()
            server.wait()
