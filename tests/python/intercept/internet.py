"""An internet inside the namespace: a name server, one machine that plays every host, and the user's own proxy.

It plays the vendors too, with a certificate that the user's roots trust, so a request that leaks arrives and is seen.
"""

import ctypes
import select
import socket
import ssl
import subprocess
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler, UDPServer
from threading import Thread

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

ADDRESS = "192.0.2.1"
ADDRESS_V6 = "2001:db8::1"
VENDORS = ["api.stripe.com", "api.github.com", "slack.com", "gmail.googleapis.com", "oauth2.googleapis.com"]
OTHERS = ["model.example", "search.example"]
CLONE_NEWNS = 0x20000


def egress(world):
    return [(entry["operationId"], entry["status"]) for entry in world.evidence(kinds=["egress"])]


def private_pem(key):
    encoding, layout = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    return key.private_bytes(encoding, layout, serialization.NoEncryption())


def write_certificate(folder):
    """One that is its own root."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=The user's own root")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(host) for host in VENDORS + OTHERS]), False)
        .sign(key, hashes.SHA256())
    )
    (folder / "root.pem").write_bytes(certificate.public_bytes(serialization.Encoding.PEM))
    (folder / "key.pem").write_bytes(private_pem(key))
    return folder / "root.pem", folder / "key.pem"


def use_own_name_server(folder):
    """In a mount namespace of this process's own, so that the machine's files stay as they are."""
    assert ctypes.CDLL(None).unshare(CLONE_NEWNS) == 0
    subprocess.run(["mount", "--make-rprivate", "/"], check=True)
    for name, text in {"resolv.conf": f"nameserver {ADDRESS}\n", "nsswitch.conf": "hosts: files dns\n"}.items():
        (folder / name).write_text(text)
        subprocess.run(["mount", "--bind", folder / name, f"/etc/{name}"], check=True)


class NameServer(BaseRequestHandler):
    def handle(self):
        query, sock = self.request
        labels, end = [], 12
        while query[end]:
            labels.append(query[end + 1 : end + 1 + query[end]].decode())
            end += 1 + query[end]
        name = ".".join(labels).lower()
        self.server.internet.lookups.append(name)
        exists = name in VENDORS + OTHERS
        answers = exists and query[end + 1 : end + 3] == b"\0\1"
        header = query[:2] + bytes([0x81, 0x80 if exists else 0x83, 0, 1, 0, answers, 0, 0, 0, 0])
        record = b"\xc0\x0c\0\1\0\1\0\0\0\0\0\4" + socket.inet_aton(ADDRESS) if answers else b""
        sock.sendto(header + query[12 : end + 5] + record, self.client_address)


class Host(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.internet.requests.append(self.headers["host"])
        body = b'{"id": "real"}'
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class UsersProxy(Host):
    def do_CONNECT(self):
        self.server.internet.proxied.append(self.path)
        with socket.create_connection((ADDRESS, 443)) as far:
            self.send_response(200)
            self.end_headers()
            other = {far: self.connection, self.connection: far}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)
        self.close_connection = True


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *_):
        """Clients hang up, and refuse certificates, on purpose."""


class ServerV6(Server):
    address_family = socket.AF_INET6


class Internet:
    def __init__(self, folder):
        self.lookups, self.requests, self.proxied = [], [], []
        for address in (f"{ADDRESS}/32", f"{ADDRESS_V6}/128"):
            subprocess.run(["ip", "address", "replace", address, "dev", "lo"], check=True)
        use_own_name_server(folder)
        self._serve(UDPServer((ADDRESS, 53), NameServer))
        self.root, key = write_certificate(folder)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.root, key)
        secure, proxy = Server((ADDRESS, 443), Host), Server(("127.0.0.1", 0), UsersProxy)
        secure.socket = context.wrap_socket(secure.socket, server_side=True, do_handshake_on_connect=False)
        self.proxy = f"http://127.0.0.1:{proxy.server_port}"
        for server in (secure, proxy, Server((ADDRESS, 80), Host), ServerV6((ADDRESS_V6, 80), Host)):
            self._serve(server)

    def _serve(self, server):
        server.internet = self
        Thread(target=server.serve_forever, daemon=True).start()

    def take_vendor_requests(self):
        taken = [host for host in self.requests if host in VENDORS]
        self.requests[:] = [host for host in self.requests if host not in VENDORS]
        return taken
