"""Hands memory that has been freed back to the system."""

import asyncio
import ctypes
import platform

RETURN_SECONDS = 5


async def keep_returning_free_memory() -> None:
    """glibc keeps each thread's largest ever need, so a process with many would only grow."""
    if platform.libc_ver()[0] != "glibc":
        return
    trim = ctypes.CDLL(None).malloc_trim
    while True:
        await asyncio.sleep(RETURN_SECONDS)
        await asyncio.to_thread(trim, 0)
