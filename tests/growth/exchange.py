"""A request on a connection of its own, which never blocks."""

import socket

from .request import Request

KEPT = 1 << 16


class Exchange:
    """Counts the response's bytes, and keeps the first of them."""

    def __init__(self, port: int, request: Request) -> None:
        body = request.body.encode()
        head = (
            f"{request.method} {request.target} HTTP/1.1\r\nhost: 127.0.0.1\r\nconnection: close\r\n"
            f"content-type: application/{'x-ndjson' if request.has_lines else 'json'}\r\n"
            f"content-length: {len(body)}\r\n\r\n"
        )
        self.unsent = memoryview(head.encode() + body)
        self.start, self.received, self.ended = b"", 0, False
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setblocking(False)
        self.advance()

    def fileno(self) -> int:
        return self.socket.fileno()

    def advance(self) -> None:
        """Sends and receives what can be, without waiting."""
        try:
            self.unsent = self.unsent[self.socket.send(self.unsent) if self.unsent else 0 :]
        except BlockingIOError:
            pass
        except ConnectionError:
            # A node may refuse a request without reading it.
            self.unsent = self.unsent[:0]
        try:
            while piece := self.socket.recv(1 << 18):
                self.received += len(piece)
                self.start += piece[: KEPT - len(self.start)]
        except BlockingIOError:
            return
        except ConnectionError:
            pass
        self.ended = True

    @property
    def status(self) -> int | None:
        return int(self.start[9:12]) if len(self.start) >= 12 else None

    @property
    def text(self) -> str:
        return self.start.partition(b"\r\n\r\n")[2].decode(errors="replace")

    def close(self) -> None:
        self.socket.close()
