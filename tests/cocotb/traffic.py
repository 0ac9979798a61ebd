"""Random traffic between all endpoints at once, with pauses on every channel."""

import random

import cocotb
from cocotbext.axi import AxiBurstType, AxiResp, AxiStreamFrame

from bench import Bench, together

SLICE = 512
ROUNDS = 2


async def odd_bursts(bench, manager, subordinate, offset, longest=16):
    """A WRAP and a FIXED burst, checked against the subordinate's memory."""
    model, memory = bench.models[manager], bench.memories[subordinate]
    word, base = bench.endpoints[manager]["data_width"] // 8, memory.base + offset
    span = word * random.choice([beats for beats in [2, 4, 8, 16] if beats <= longest])
    skipped, data = random.randrange(0, span, word), random.randbytes(span)
    await model.write(base + skipped, data, burst=AxiBurstType.WRAP)
    assert memory.peek(base + skipped, span - skipped) + memory.peek(base, skipped) == data
    assert (await model.read(base + skipped, span, burst=AxiBurstType.WRAP)).data == data
    data = random.randbytes(word * random.randint(1, longest))
    await model.write(base, data, burst=AxiBurstType.FIXED)
    answer = await model.read(base, len(data), burst=AxiBurstType.FIXED)
    assert answer.data == data[-word:] * (len(data) // word)


async def accesses(bench, manager, offset):
    endpoint = bench.endpoints[manager]
    is_axi4 = endpoint["protocol"] == "axi4"
    targets = endpoint["sends_to"] * ROUNDS
    for subordinate in random.sample(targets, len(targets)):
        sizes = (endpoint["data_width"] // 8).bit_length()
        options = {"size": random.randrange(sizes), "id": random.randrange(16)} if is_axi4 else {}
        length = random.randint(1, 12 << options.get("size", 0))
        await bench.round_trip(
            manager, subordinate, offset + random.randint(1, 99), length, **options
        )
        if is_axi4 and random.random() < 0.4:
            await odd_bursts(bench, manager, subordinate, offset)
    assert (await bench.models[manager].read(0x7000_0000, 8)).resp == AxiResp.DECERR


async def packets(bench, name):
    """Every stream sends to every stream. A wider sink sees zeros after a packet's end."""
    streams, (source, sink) = bench.named("stream"), bench.models[name]

    def payload(sender, receiver, number):
        dice = random.Random(f"{sender} {receiver} {number}")
        return dice.randbytes(dice.randint(1, 9) * bench.endpoints[sender]["data_width"] // 8)

    for number in range(4):
        for other in streams:
            frame = AxiStreamFrame(
                payload(name, other, number), tdest=bench.endpoints[other]["index"]
            )
            await source.send(frame)
    senders = {bench.endpoints[other]["index"]: other for other in streams}
    counts = dict.fromkeys(streams, 0)
    for _ in range(4 * len(streams)):
        frame = await sink.recv()
        sender = senders[frame.tid]
        data = payload(sender, name, counts[sender])
        assert frame.tdata == data + bytes(-len(data) % (bench.endpoints[name]["data_width"] // 8))
        counts[sender] += 1


@cocotb.test(timeout_time=300, timeout_unit="us")
async def random_traffic(dut):
    bench = await Bench.start(dut, pause=0.25)
    workers = enumerate(bench.named("manager") * 2)
    await together(
        *(accesses(bench, manager, number * SLICE) for number, manager in workers),
        *(packets(bench, name) for name in bench.named("stream")),
    )
