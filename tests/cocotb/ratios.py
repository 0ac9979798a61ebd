"""Bursts of every kind between AXI4 managers and memories of any width, at several clock ratios.

The managers may have the clock `near`, and the memories the clock `far`.
"""

import random

import cocotb

from bench import Bench, together
from traffic import odd_bursts

# The periods of `near` and `far`. The network's is 10,000.
CLOCKS_PS = {
    "alike": (10_070, 9_930),
    "half": (20_000, 5_000),
    "twice": (5_000, 20_000),
    "third": (33_140, 3_060),
    "thrice": (3_060, 33_140),
    "eighth": (80_620, 10_000),
    "eightfold": (10_000, 80_620),
}
MODIFIABLE, DEVICE = 0b0011, 0b0000


async def bursts(bench, manager, memory, offset):
    words = {name: endpoint["data_width"] // 8 for name, endpoint in bench.endpoints.items()}
    sizes, widest, narrowest = words[manager].bit_length(), max(words.values()), min(words.values())
    for size, cache in [(sizes - 1, MODIFIABLE), (random.randrange(sizes), DEVICE)]:
        # The first spans a wide word's edge, and is longer than a piece of 16 narrow beats.
        length = widest + 17 * narrowest if cache else random.randint(1, 3 << size)
        options = {"size": size, "cache": cache, "id": random.randrange(16)}
        await bench.round_trip(manager, memory, offset + random.randint(1, 99), length, **options)
    longest = max(2, min(16, 32 * narrowest // words[manager]))
    await odd_bursts(bench, manager, memory, offset, longest)


@cocotb.test(timeout_time=5, timeout_unit="ms")
@cocotb.parametrize(clocks=list(CLOCKS_PS))
async def every_pair(dut, clocks):
    near, far = CLOCKS_PS[clocks]
    bench = await Bench.start(dut, pause=0.1, periods={None: 10_000, "near": near, "far": far})
    await together(
        *(
            bursts(bench, manager, memory, 4096 * number)
            for number, manager in enumerate(bench.named("manager"))
            for memory in bench.named("subordinate")
        )
    )
