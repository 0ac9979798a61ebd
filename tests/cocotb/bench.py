"""Puts a third-party bus model on every endpoint that netlist.json lists."""

import itertools
import json
import logging
import os
import random
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import Lock, RisingEdge, Timer
from cocotbext import axi
from cocotbext.apb import ApbBus, ApbDevice
from cocotbext.wishbone.driver import WBOp, WishboneMaster
from cocotbext.wishbone.monitor import WishboneSlave

PERIODS_PS = {None: 10_000, "slow": 23_140, "fast": 6_860}
WISHBONE = {name: name for name in ["cyc", "stb", "we", "adr", "ack"]}
WISHBONE |= {"datwr": "dat_w", "datrd": "dat_r"}


def coin(chance):
    while True:
        yield random.random() < chance


def channels(model):
    write, read = model.write_if, model.read_if
    return [write.aw_channel, write.w_channel, write.b_channel, read.ar_channel, read.r_channel]


async def together(*coroutines):
    tasks = [cocotb.start_soon(coroutine) for coroutine in coroutines]
    return [await task for task in tasks]


class Memory:
    """The bytes of one region. An access outside it is noted, and one to a broken byte fails."""

    def __init__(self, base, size):
        self.base, self.size = base, size
        self.bytes, self.broken, self.strays = {}, set(), []

    def peek(self, address, length):
        return bytes(self.bytes.get(address + k, 0) for k in range(length))

    def poke(self, address, data):
        self.bytes.update(zip(itertools.count(address), data))

    def check(self, address, length):
        if not self.base <= address <= self.base + self.size - length:
            self.strays.append(address)
        if self.broken.intersection(range(address, address + length)):
            raise OSError("a broken byte")

    async def read(self, address, length):
        self.check(address, length)
        return self.peek(address, length)

    async def write(self, address, data):
        self.check(address, len(data))
        self.poke(address, data)

    write_byte = write


class WishboneManager:
    """WishboneMaster, with the reads and writes of the AXI models."""

    def __init__(self, dut, name, clock, width):
        self.master = WishboneMaster(dut, name, clock, width=width, signals_dict=WISHBONE)
        self.lanes, self.turn = width // 8, Lock()

    async def cycle(self, address, length, data):
        start, end = address - address % self.lanes, address + length
        padded = bytes(address - start) + (data or b"")
        operations = []
        for word in range(start, end, self.lanes):
            sel = sum(1 << k for k in range(self.lanes) if address <= word + k < end)
            value = int.from_bytes(padded[word - start :][: self.lanes], "little")
            operations.append(WBOp(word, value if data else None, random.randrange(3), sel))
        async with self.turn:
            results = await self.master.send_cycle(operations)
        assert len(results) == len(operations)
        failed = any(result.ack != 1 for result in results)
        return results, axi.AxiResp.DECERR if failed else axi.AxiResp.OKAY

    async def write(self, address, data):
        _, resp = await self.cycle(address, len(data), data)
        return axi.axil_master.AxiLiteWriteResp(address, len(data), resp)

    async def read(self, address, length):
        results, resp = await self.cycle(address, length, None)
        data = b"".join(int(result.datrd).to_bytes(self.lanes, "little") for result in results)
        return axi.axil_master.AxiLiteReadResp(address, data[address % self.lanes :][:length], resp)


def wishbone_memory(dut, name, clock, width, memory):
    """WishboneSlave takes its answers from generators, which here consult the memory."""
    adr, we, sel, dat_w = (getattr(dut, f"{name}_{port}") for port in ["adr", "we", "sel", "dat_w"])

    def reads():
        while True:
            yield int.from_bytes(memory.peek(int(adr.value), width // 8), "little")

    def acks():
        while True:
            memory.check(int(adr.value), width // 8)
            for lane, byte in enumerate(int(dat_w.value).to_bytes(width // 8, "little")):
                if we.value and int(sel.value) >> lane & 1:
                    memory.poke(int(adr.value) + lane, [byte])
            yield 1

    waits = (random.randrange(3) for _ in itertools.count())
    options = {"datgen": reads(), "ackgen": acks(), "waitreplygen": waits}
    return WishboneSlave(dut, name, clock, width=width, signals_dict=WISHBONE, **options)


class Bench:
    @classmethod
    async def start(cls, dut, pause=0.0, periods=PERIODS_PS):
        self = cls()
        self.dut, self.models, self.memories = dut, {}, {}
        listed = json.loads(Path(os.environ["NETLIST"]).read_text())["endpoints"]
        self.endpoints = {endpoint["name"]: endpoint for endpoint in listed}
        for logger in ["cocotb.noc", "cocotb.apb_device"]:
            logging.getLogger(logger).setLevel(logging.ERROR)
        domains = dict.fromkeys([None, *(endpoint["clock"] for endpoint in listed)])
        for domain in domains:
            clock, reset = self.domain(domain)
            reset.value = 1
            Clock(clock, periods[domain], "ps").start()
        await Timer(2 * max(periods.values()), "ps")
        for endpoint in listed:
            self.models[endpoint["name"]] = self.model(endpoint, pause)
        await Timer(2 * max(periods.values()), "ps")
        for domain in domains:
            clock, reset = self.domain(domain)
            await RisingEdge(clock)
            reset.value = 0
        await Timer(2 * max(periods.values()), "ps")
        return self

    def domain(self, name):
        prefix = f"{name}_" if name else ""
        return getattr(self.dut, f"{prefix}clk"), getattr(self.dut, f"{prefix}rst")

    def model(self, endpoint, pause):
        dut, name, width = self.dut, endpoint["name"], endpoint["data_width"]
        clock, _ = self.domain(endpoint["clock"])
        if endpoint["role"] == "subordinate":
            memory = self.memories[name] = Memory(
                int(endpoint["base"], 0), int(endpoint["size"], 0)
            )
        match endpoint["protocol"], endpoint["role"]:
            case "axi4", "manager":
                model = axi.AxiMaster(axi.AxiBus.from_prefix(dut, name), clock)
            case "axi4", _:
                model = axi.AxiSlave(axi.AxiBus.from_prefix(dut, name), clock, target=memory)
            case "axi4_lite", "manager":
                model = axi.AxiLiteMaster(axi.AxiLiteBus.from_prefix(dut, name), clock)
            case "axi4_lite", _:
                model = axi.AxiLiteSlave(
                    axi.AxiLiteBus.from_prefix(dut, name), clock, target=memory
                )
            case "wishbone", "manager":
                return WishboneManager(dut, name, clock, width)
            case "wishbone", _:
                return wishbone_memory(dut, name, clock, width, memory)
            case "apb", _:
                model = ApbDevice(ApbBus.from_prefix(dut, name), clock, target=memory)
                if pause:
                    model.enable_backpressure()
                return model
            case _:
                source = axi.AxiStreamSource(
                    axi.AxiStreamBus.from_prefix(dut, f"{name}_s_axis"), clock
                )
                sink = axi.AxiStreamSink(axi.AxiStreamBus.from_prefix(dut, f"{name}_m_axis"), clock)
                source.set_pause_generator(coin(pause))
                sink.set_pause_generator(coin(pause))
                return source, sink
        for channel in channels(model) if pause else []:
            channel.set_pause_generator(coin(pause))
        return model

    def named(self, role):
        return [name for name, endpoint in self.endpoints.items() if endpoint["role"] == role]

    def record(self, name, channel, *fields):
        """A list that gains the cycle and these fields at each handshake on an AXI channel."""
        clock, _ = self.domain(self.endpoints[name]["clock"])
        signals = [
            getattr(self.dut, f"{name}_{channel}{port}") for port in ["valid", "ready", *fields]
        ]
        seen = []

        async def watch():
            for cycle in itertools.count():
                await RisingEdge(clock)
                if signals[0].value == 1 and signals[1].value == 1:
                    seen.append((cycle, *(int(signal.value) for signal in signals[2:])))

        cocotb.start_soon(watch())
        return seen

    async def round_trip(self, manager, subordinate, offset, length, **options):
        """Writes random bytes, finds them in the subordinate, and reads them back."""
        model, memory = self.models[manager], self.memories[subordinate]
        address, data = memory.base + offset, random.randbytes(length)
        expected = memory.peek(address - 1, 1) + data + memory.peek(address + length, 1)
        written = {key.replace("id", "awid"): value for key, value in options.items()}
        read = {key.replace("id", "arid"): value for key, value in options.items()}
        assert (await model.write(address, data, **written)).resp == axi.AxiResp.OKAY
        assert memory.peek(address - 1, length + 2) == expected
        answer = await model.read(address, length, **read)
        assert (answer.resp, answer.data) == (axi.AxiResp.OKAY, data)
        assert not memory.strays
