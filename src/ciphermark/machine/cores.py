"""Which core to measure on."""

from ciphermark.errors import InputError
from ciphermark.machine import system


def _power(cpu: int) -> tuple[int, int]:
    folder = system.sysfs() / f"devices/system/cpu/cpu{cpu}"
    capacity, kilohertz = (system.read_text(folder / name) for name in ("cpu_capacity", "cpufreq/cpuinfo_max_freq"))
    return int(capacity) if capacity.isdigit() else 0, int(kilohertz) if kilohertz.isdigit() else 0


def core_types() -> dict[int, str]:
    """Each usable CPU's type, in words. Cores within 10% are one type: favoured cores differ that much."""
    powers = {cpu: _power(cpu) for cpu in system.usable_cpus()}
    types: dict[int, str] = {}
    leader = None
    for cpu, power in sorted(powers.items(), key=lambda item: item[1], reverse=True):
        if leader is None or any(own < 0.9 * led for own, led in zip(power, leader, strict=True)):
            leader = power
        traits = [f"capacity {leader[0]}" if leader[0] else "", f"{leader[1] / 1e6:.2f} GHz" if leader[1] else ""]
        types[cpu] = ", ".join(filter(None, traits))
    return types


def like(cpu: int | None) -> list[int]:
    """The usable CPUs of this one's type."""
    types = core_types()
    return [] if cpu is None else [other for other, kind in types.items() if kind == types[cpu]]


def choose_cpu(wanted: int | None) -> int | None:
    """The wanted CPU, or the last of the fastest type, since CPU 0 takes most interrupts. None if we cannot pin."""
    types = core_types()
    if wanted is not None and wanted not in types:
        usable = ", ".join(map(str, sorted(types)))
        raise InputError(f"CPU {wanted} is not available", f"Choose from: {usable}." if usable else "Leave --cpu out.")
    if wanted is not None or not types:
        return wanted
    fastest = next(iter(types.values()))
    return max(cpu for cpu, kind in types.items() if kind == fastest)
