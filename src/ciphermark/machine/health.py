"""Conditions that spoil a measurement and that the kernel or the firmware can tell us about."""

import shutil
import subprocess
from dataclasses import dataclass

from ciphermark.machine import system
from ciphermark.machine.cores import core_types

HOT_CELSIUS = 80
_SAVING_GOVERNORS = ("powersave", "conservative", "ondemand")
# Bits of the Raspberry Pi firmware's get_throttled. The same bit 16 places up means "at some time since boot".
_UNDER_VOLTAGE, _THROTTLED = 0x1, 0xE


@dataclass(frozen=True)
class Health:
    governor: str
    saves_power: bool
    celsius: float | None
    firmware_flags: int
    voltage_alarm: bool
    throttle_count: int


def ask_firmware(question: str) -> str:
    """A Raspberry Pi's answer, or nothing."""
    if not shutil.which("vcgencmd"):
        return ""
    try:
        return subprocess.run(["vcgencmd", question], capture_output=True, text=True, timeout=5, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return ""


def _numbers(pattern: str) -> list[int]:
    return [int(text) for path in system.sysfs().glob(pattern) if (text := system.read_text(path)).isdigit()]


def read(cpu: int | None) -> Health:
    core = f"devices/system/cpu/cpu{cpu or 0}"
    governor, preference = (
        system.read_text(system.sysfs() / core / "cpufreq" / name)
        for name in ("scaling_governor", "energy_performance_preference")
    )
    flags = system.read_text(system.sysfs() / "devices/platform/soc/soc:firmware/get_throttled")
    temperatures = _numbers("class/thermal/thermal_zone*/temp")
    return Health(
        governor=governor,
        # Intel's and AMD's drivers call their normal mode `powersave`, and say what they mean in the preference.
        saves_power=governor in _SAVING_GOVERNORS and "performance" not in preference,
        celsius=max(temperatures) / 1000 if temperatures else None,
        firmware_flags=int(flags or ask_firmware("get_throttled").partition("=")[2] or "0", 16),
        voltage_alarm=any(_numbers("class/hwmon/hwmon*/in0_lcrit_alarm")),
        throttle_count=sum(_numbers(f"{core}/thermal_throttle/*_throttle_count")),
    )


def advice(before: Health, after: Health, cpu: int | None) -> dict[str, str]:
    """Warnings by code."""
    happened = before.firmware_flags | after.firmware_flags | (after.firmware_flags & ~before.firmware_flags) >> 16
    hottest = max(before.celsius or 0, after.celsius or 0)
    types = core_types()
    warnings = {}
    if happened & _UNDER_VOLTAGE or before.voltage_alarm or after.voltage_alarm:
        warnings["under-voltage"] = "The board was short of power, which lowers its clock. Try a stronger power supply."
    if happened & _THROTTLED or after.throttle_count > before.throttle_count or hottest >= HOT_CELSIUS:
        state = f"reached {hottest:.0f} °C" if hottest >= HOT_CELSIUS else "throttled itself"
        warnings["heat"] = f"The CPU {state}, so figures may be slow. Let it cool, or add a heat sink or a fan."
    if after.saves_power:
        warnings["governor"] = (
            f"The {after.governor} governor saves power by lowering the clock. "
            "For steady figures try `sudo cpupower frequency-set -g performance`."
        )
    if cpu is not None and len(set(types.values())) > 1:
        other = next(number for number, kind in types.items() if kind != types[cpu])
        warnings["core-types"] = (
            f"This machine has cores of several types, and the figures are for CPU {cpu} ({types[cpu]}) alone. "
            f"Try `--cpu {other}` for another ({types[other]})."
        )
    return warnings
