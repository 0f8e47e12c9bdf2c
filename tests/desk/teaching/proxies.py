"""What may stand between a browser and the server, on loopback."""

import asyncio
import socket
import threading
from contextlib import contextmanager, suppress


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def as_it_is(request, port):
    """A tunnel, such as `ssh -L` or a container's port, changes nothing."""
    return request


def under_monday(request, port):
    """A reverse proxy takes its prefix off, names the server as the host, and serves nothing outside the prefix."""
    line, _, rest = request.partition(b"\r\n")
    if not line.endswith(b"HTTP/1.1"):
        return request
    assert b" /monday/" in line, line
    headers = [b"Host: 127.0.0.1:%d" % port if each.startswith(b"Host:") else each for each in rest.split(b"\r\n")]
    return b"\r\n".join([line.replace(b" /monday/", b" /", 1), *headers])


@contextmanager
def proxy(outside, inside, rewrite):
    async def pipe(reader, writer, change):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                writer.write(change(data, inside))
                await writer.drain()
        writer.close()

    async def connect(reader, writer):
        with suppress(asyncio.CancelledError):
            back, forth = await asyncio.open_connection("127.0.0.1", inside)
            await asyncio.gather(pipe(reader, forth, rewrite), pipe(back, writer, as_it_is))

    async def run():
        await asyncio.start_server(connect, sock=listener)
        await asyncio.to_thread(done.wait)

    done = threading.Event()
    with socket.create_server(("127.0.0.1", outside)) as listener:
        (thread := threading.Thread(target=asyncio.run, args=(run(),))).start()
        try:
            yield
        finally:
            done.set()
            thread.join()
