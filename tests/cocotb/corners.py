"""Cases on which interconnects are known to hang or go wrong.

The managers a and b speak AXI4, and wide does so at 64 bits. The memory x is near a and far from b,
and y the other way round. first and second are two adjacent regions of 64 bytes.
"""

import itertools
import random

import cocotb
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiLockType, AxiResp

from bench import Bench, together

UNMAPPED = 0x7000_0000
case = cocotb.test(timeout_time=100, timeout_unit="us")


@case
async def crossed_writes_do_not_deadlock(dut):
    bench = await Bench.start(dut, pause=0.2)
    order = [("a", "x"), ("a", "y"), ("b", "y"), ("b", "x")] * 2
    await together(*(bench.round_trip(*pair, 256 * k, 48, id=k) for k, pair in enumerate(order)))


@case
async def address_and_data_may_wait_for_each_other(dut):
    bench = await Bench.start(dut)
    for name in ["x", "first"]:
        aw, w = (getattr(dut, f"{name}_{channel}valid") for channel in ["aw", "w"])
        taken, write = bench.record(name, "aw"), bench.models[name].write_if
        write.aw_channel.set_pause_generator(not (aw.value and w.value) for _ in itertools.count())
        write.w_channel.set_pause_generator(not taken for _ in itertools.count())
        bench.models["a"].write_if.aw_channel.set_pause_generator(k < 20 for k in itertools.count())
        data, address = bench.record("a", "w"), bench.record("a", "aw")
        await bench.round_trip("a", name, 4, 4)
        assert data[0] < address[0]


@case
async def a_subordinate_may_take_a_whole_burst_before_its_address(dut):
    bench = await Bench.start(dut)
    write, beats = bench.models["x"].write_if, bench.record("x", "w")
    write.w_channel.queue_occupancy_limit = 16
    write.aw_channel.set_pause_generator(len(beats) < 8 for _ in itertools.count())
    await bench.round_trip("a", "x", 32, 32)


@case
async def an_unmapped_burst_gets_all_its_beats(dut):
    bench = await Bench.start(dut, pause=0.2)
    model, beats = bench.models["a"], bench.record("a", "r", "resp", "last", "id")
    assert (await model.write(UNMAPPED, bytes(4 * 9))).resp == AxiResp.DECERR
    await model.read(UNMAPPED, 4 * 7, arid=13)
    assert [beat[1:] for beat in beats] == [(3, 0, 13)] * 6 + [(3, 1, 13)]
    await bench.round_trip("a", "x", 4, 32)


@case
async def regions_are_exact_at_both_edges(dut):
    bench = await Bench.start(dut)

    async def probe(manager):
        for name, memory in bench.memories.items():
            for offset in [0, memory.size - 1]:
                await bench.round_trip(manager, name, offset, 1)
        for address in [0x0FFF, 0x5800, 0x0FFF_FFFF, 0x1000_0080, 0xFFFE_FFFF]:
            assert (await bench.models[manager].read(address, 1)).resp == AxiResp.DECERR
            assert (await bench.models[manager].write(address, b"!")).resp == AxiResp.DECERR

    for manager in ["a", "bone"]:
        await probe(manager)
    assert (await bench.models["a"].write(0x1000_003C, bytes(8))).resp == AxiResp.DECERR
    assert not any(memory.strays for memory in bench.memories.values())


@case
async def a_manager_that_holds_cyc_starves_nobody(dut):
    bench = await Bench.start(dut)
    dut.bone_adr.value, dut.bone_sel.value, dut.bone_we.value = bench.memories["x"].base, 15, 0
    dut.bone_cyc.value = dut.bone_stb.value = 1
    await RisingEdge(dut.bone_ack)
    await together(bench.round_trip("a", "x", 64, 16), bench.round_trip("b", "x", 128, 16))
    await RisingEdge(dut.bone_ack)
    dut.bone_cyc.value = dut.bone_stb.value = 0


@case
async def a_long_wide_burst_is_split_and_keeps_its_error(dut):
    bench = await Bench.start(dut)
    model, memory, data = bench.models["wide"], bench.memories["x"], random.randbytes(129 * 8)
    writes, reads = bench.record("x", "aw", "len"), bench.record("x", "ar", "len")
    beats = bench.record("wide", "r", "resp")
    memory.broken = {memory.base + 8 * 100}
    assert (await model.write(memory.base, data)).resp == AxiResp.SLVERR
    answer = await model.read(memory.base, len(data))
    # On a mesh the manager is isolated, so its 258 narrow beats go in pieces of 16.
    assert [burst[1] for burst in writes] == [burst[1] for burst in reads] == [15] * 16 + [1]
    assert [beat[1] for beat in beats] == [0] * 100 + [2] + [0] * 28
    assert answer.data[:800] + answer.data[808:] == data[:800] + data[808:]


@case
async def one_id_keeps_its_order_between_near_and_far(dut):
    bench = await Bench.start(dut, pause=0.3)
    model, x, y = bench.models["a"], bench.memories["x"], bench.memories["y"]
    y.broken = {y.base + 4096}
    for memory in [x, y]:
        memory.poke(memory.base, random.randbytes(1024))

    async def read(number, memory):
        await ClockCycles(dut.clk, random.randrange(40))
        address = memory.base + 16 * number
        assert (await model.read(address, 8, arid=5)).data == memory.peek(address, 8)

    async def write(memory):
        await ClockCycles(dut.clk, random.randrange(40))
        answer = await model.write(memory.base + 4096, bytes(4), awid=5)
        assert answer.resp == (AxiResp.SLVERR if memory is y else AxiResp.OKAY)

    targets = random.choices([x, y], k=16)
    await together(*itertools.starmap(read, enumerate(targets)), *map(write, targets))


@case
async def reads_and_writes_do_not_wait_for_each_other(dut):
    bench = await Bench.start(dut)
    model, base = bench.models["a"], bench.memories["x"].base
    for held in [model.read_if.r_channel, model.write_if.b_channel, model.write_if.w_channel]:
        work = [model.read(base, 64), model.write(base, bytes(64))]
        stalled, free = work if held is model.read_if.r_channel else work[::-1]
        task = cocotb.start_soon(stalled)
        await ClockCycles(dut.clk, 6)
        held.pause = True
        await ClockCycles(dut.clk, 30)
        await free
        assert not task.done()
        held.pause = False
        await task


@case
async def many_transactions_fly_and_a_full_table_only_waits(dut):
    bench = await Bench.start(dut)
    model, memory, far = bench.models["a"], bench.memories["x"], bench.models["x"].read_if
    memory.poke(memory.base, random.randbytes(256))
    far.ar_channel.queue_occupancy_limit, far.r_channel.pause = 64, True
    arrived = bench.record("x", "ar")
    ids = [0, 1] * 10 + [0] * 10 + [4, 8, 12]
    reads = [
        cocotb.start_soon(model.read(memory.base + 4 * k, 4, arid=id)) for k, id in enumerate(ids)
    ]
    await ClockCycles(dut.clk, 80)
    assert len(arrived) == 24
    far.r_channel.pause = False
    assert b"".join([(await read).data for read in reads]) == memory.peek(memory.base, 4 * len(ids))


@case
async def an_exclusive_access_is_carried_or_unsupported(dut):
    bench = await Bench.start(dut)
    seen = bench.record("x", "ar", "lock", "id", "prot", "cache", "qos")
    written = bench.record("x", "aw", "lock", "id")
    source = bench.models["x"].read_if.r_channel
    send = source.send

    async def grant(beat):
        beat.rresp = AxiResp.EXOKAY if seen[-1][1] else AxiResp.OKAY
        await send(beat)

    source.send = grant
    options = {"lock": AxiLockType.EXCLUSIVE, "prot": 5, "cache": 10, "qos": 9}
    for manager, name, id, resp in [
        ("a", "x", 1, AxiResp.EXOKAY),
        ("b", "x", 1, AxiResp.EXOKAY),
        ("a", "x", 9, AxiResp.EXOKAY),
        ("wide", "x", 1, AxiResp.EXOKAY),
        ("a", "first", 1, AxiResp.OKAY),
    ]:
        answer = await bench.models[manager].read(bench.memories[name].base, 4, arid=id, **options)
        assert answer.resp == resp
    await bench.models["b"].write(bench.memories["x"].base, bytes(4), awid=1, **options)
    assert seen[0][2] != seen[1][2] and written[0][1:] == seen[1][1:3]
    assert all(read[3:] == (5, 10, 9) for read in seen)


@case
async def a_beat_without_strobes_does_not_reach_a_register(dut):
    bench = await Bench.start(dut)
    model, seen = bench.models["a"], bench.record("first", "w", "strb")
    # Each is one beat of 64 bits, of which half has no strobe.
    for offset, length in [(0, 4), (4, 4), (8, 1)]:
        await bench.round_trip("wide", "first", offset, length, size=3)
    source, strobes = model.write_if.w_channel, iter([15, 0, 3, 0])
    send = source.send

    async def thin_out(beat):
        beat.wstrb = next(strobes)
        await send(beat)

    source.send = thin_out
    for length in [12, 4]:
        answer = await model.write(bench.memories["first"].base, bytes(length))
        assert answer.resp == AxiResp.OKAY
    assert [beat[1] for beat in seen] == [15, 15, 1, 15, 3]
