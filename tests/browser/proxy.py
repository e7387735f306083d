"""A slow network: a proxy on this computer that holds back all that passes through it."""

import asyncio
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


async def _carry(reader, writer, delay):
    loop, queue = asyncio.get_running_loop(), asyncio.Queue()

    async def take():
        with suppress(ConnectionError):
            while data := await reader.read(2**20):
                queue.put_nowait((loop.time() + delay, data))
        queue.put_nowait(None)

    async def give():
        with suppress(ConnectionError):
            while item := await queue.get():
                await asyncio.sleep(item[0] - loop.time())
                writer.write(item[1])
                await writer.drain()

    try:
        await asyncio.gather(take(), give())
    finally:
        writer.close()


class Address(str):
    """The proxy's address. `target` is the local server that it leads to, and `seconds` the next connection's delay."""

    is_cut = False

    @contextmanager
    def cut(self):
        """Drop every connection, and refuse new ones meanwhile."""
        self.is_cut = True
        for writer in self.writers:
            self.loop.call_soon_threadsafe(writer.transport.abort)
        yield
        self.is_cut = False


@contextmanager
def delayed(url, seconds):
    """Yields another address of the local server at `url`, where each round trip takes this much longer."""
    ready, running = threading.Event(), {}

    async def connect(from_browser, to_browser):
        if address.is_cut:
            return to_browser.close()
        address.writers.append(to_browser)
        with suppress(asyncio.CancelledError):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", urlsplit(address.target).port)
            each_way = address.seconds / 2
            await asyncio.gather(_carry(from_browser, to_server, each_way), _carry(from_server, to_browser, each_way))

    async def serve():
        server, stop = await asyncio.start_server(connect, "127.0.0.1", 0), asyncio.Event()
        running.update(port=server.sockets[0].getsockname()[1], loop=asyncio.get_running_loop(), stop=stop)
        ready.set()
        await stop.wait()
        server.close()

    thread = threading.Thread(target=asyncio.run, args=(serve(),), daemon=True)
    thread.start()
    ready.wait()
    address = Address(f"http://127.0.0.1:{running['port']}")
    vars(address).update(target=url, seconds=seconds, writers=[], loop=running["loop"])
    try:
        yield address
    finally:
        running["loop"].call_soon_threadsafe(running["stop"].set)
        thread.join()
