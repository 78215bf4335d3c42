"""The virtual cards, and the files by which Linux would describe them under /sys."""

import os
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20
FIRST_RENDER_MINOR = 128
# The vendor that emulated PCI devices give for their boards. The judge knows a virtual card by it.
EMULATED_BOARD = 0x1AF4

# Watch points, doorbells of the second kind, traps for a debugger, and firmware that reports them.
CAPABILITIES = 1 << 7 | 2 << 12 | 7 << 15 | 1 << 29
SHARED_VIRTUAL_MEMORY = 1 << 27
PUBLIC_MEMORY, PRIVATE_MEMORY = 1, 2
PCI_EXPRESS = 2


@dataclass(frozen=True)
class Model:
    device: int
    revision: int
    target: int
    engines: int
    compute_units: int
    memory_mib: int
    clock_mhz: int


MODELS = {
    "rx-9070-xt": Model(0x7550, 0xC0, 120001, 4, 64, 16304, 2970),
    "rx-9070": Model(0x7550, 0xC3, 120001, 4, 56, 16304, 2520),
    "r9700": Model(0x7551, 0xC0, 120001, 4, 64, 32624, 2920),
    # No such card exists. What fills a card takes a sixteenth of the time on it.
    "small": Model(0x7550, 0xFF, 120001, 1, 4, 4096, 2970),
    # A Ryzen's own graphics. The runtime opens it, but it runs no kernel here.
    "integrated": Model(0x164E, 0xC1, 100306, 1, 2, 512, 2200),
}

TRAITS = {
    "display": "a monitor is attached",
    "small-bar": "the processor sees only a window of the card's memory",
    "no-cooperative": "the driver offers no cooperative launch",
    "no-svm": "the kernel has no shared virtual memory",
}


@dataclass(frozen=True)
class Card:
    model: Model
    traits: frozenset[str]
    number: int

    @property
    def minor(self) -> int:
        return FIRST_RENDER_MINOR + self.number

    @property
    def bus(self) -> int:
        return 3 + self.number


def parse_card(text: str, number: int) -> Card:
    """`text` is a model, then any traits, with + between."""
    name, *traits = text.split("+")
    if name not in MODELS or not set(traits) <= set(TRAITS):
        raise ValueError(f"{text} is not MODEL[+TRAIT...]")
    return Card(MODELS[name], frozenset(traits), number)


def write(path: Path, text: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{text}\n")


def write_properties(folder: Path, **values: int) -> None:
    write(folder / "properties", "\n".join(f"{name} {value}" for name, value in values.items()))


def link(path: Path, target: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(os.path.relpath(target, path.parent))


def describe_link(folder: Path, origin: int, goal: int) -> None:
    write_properties(folder, type=PCI_EXPRESS, node_from=origin, node_to=goal, weight=20, flags=1)


def describe_processor(node: Path, cards: list[Card]) -> None:
    reachable = [card for card in cards if "small-bar" not in card.traits]
    write(node / "gpu_id", 0)
    write_properties(
        node,
        cpu_cores_count=os.cpu_count() or 1,
        simd_count=0,
        mem_banks_count=1,
        caches_count=0,
        io_links_count=len(reachable),
        p2p_links_count=0,
        max_engine_clk_ccompute=4000,
    )
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    write_properties(node / "mem_banks/0", heap_type=0, size_in_bytes=memory, width=64)
    for index, card in enumerate(reachable):
        describe_link(node / f"io_links/{index}", 0, card.number + 1)


def describe_compute_node(node: Path, card: Card) -> None:
    model = card.model
    first_core = 0x80001000 + 0x1000 * card.number
    capability = CAPABILITIES | (0 if "no-svm" in card.traits else SHARED_VIRTUAL_MEMORY)
    caches_kib = [(1, 32), (2, 8192), (3, 65536)]
    write(node / "gpu_id", 40001 + card.number)
    write_properties(
        node,
        cpu_cores_count=0,
        simd_count=2 * model.compute_units,
        mem_banks_count=1,
        caches_count=len(caches_kib),
        io_links_count=1,
        p2p_links_count=0,
        simd_id_base=first_core,
        max_waves_per_simd=16,
        lds_size_in_kb=64,
        num_gws=0 if "no-cooperative" in card.traits else 64,
        wave_front_size=32,
        array_count=2 * model.engines,
        simd_arrays_per_engine=2,
        cu_per_simd_array=model.compute_units // (2 * model.engines),
        simd_per_cu=2,
        max_slots_scratch_cu=32,
        gfx_target_version=model.target,
        vendor_id=0x1002,
        device_id=model.device,
        location_id=card.bus << 8,
        domain=0,
        drm_render_minor=card.minor,
        hive_id=0,
        num_sdma_engines=2,
        num_sdma_xgmi_engines=0,
        num_sdma_queues_per_engine=6,
        num_cp_queues=4,
        max_engine_clk_fcompute=model.clock_mhz,
        local_mem_size=0,
        fw_version=1012,
        capability=capability,
        sdma_fw_version=838,
        unique_id=0x5EED0000 + card.number,
        num_xcc=1,
    )
    write_properties(
        node / "mem_banks/0",
        heap_type=PRIVATE_MEMORY if "small-bar" in card.traits else PUBLIC_MEMORY,
        size_in_bytes=model.memory_mib * MIB,
        width=256,
        mem_clk_max=1258,
    )
    for index, (level, size) in enumerate(caches_kib):
        write_properties(
            node / f"caches/{index}",
            processor_id_low=first_core,
            level=level,
            size=size,
            cache_line_size=256,
            type=0b1001,
        )
    describe_link(node / "io_links/0", card.number + 1, 0)


def describe_pci_device(root: Path, card: Card) -> None:
    address = f"0000:{card.bus:02x}:00.0"
    device = root / "devices/pci0000:00" / address
    identity = {
        "vendor": 0x1002,
        "device": card.model.device,
        "revision": card.model.revision,
        "class": 0x030000,
        "subsystem_vendor": EMULATED_BOARD,
        "subsystem_device": 0x1100,
    }
    for name, value in identity.items():
        write(device / name, hex(value))
    write(device / "uevent", f"DRIVER=amdgpu\nPCI_SLOT_NAME={address}")
    link(root / "bus/pci/devices" / address, device)
    link(device / "subsystem", root / "bus/pci")
    screen = f"card{card.number}"
    for name, minor in (screen, card.number), (f"renderD{card.minor}", card.minor):
        folder = device / "drm" / name
        write(folder / "uevent", f"MAJOR=226\nMINOR={minor}\nDEVNAME=dri/{name}")
        link(folder / "device", device)
        link(root / "class/drm" / name, folder)
        link(root / f"dev/char/226:{minor}", folder)
    state = "enabled" if "display" in card.traits else "disabled"
    write(device / "drm" / screen / f"{screen}-DP-1/enabled", state)


def describe(root: Path, cards: list[Card]) -> None:
    """Fills `root`, which will be /sys."""
    driver = root / "devices/virtual/kfd/kfd"
    link(root / "class/kfd/kfd", driver)
    write(root / "module/amdgpu/initstate", "live")
    write(driver / "topology/generation_id", 1)
    write(driver / "topology/system_properties", "platform_oem 0\nplatform_id 0\nplatform_rev 0")
    describe_processor(driver / "topology/nodes/0", cards)
    for card in cards:
        describe_compute_node(driver / f"topology/nodes/{card.number + 1}", card)
        describe_pci_device(root, card)
