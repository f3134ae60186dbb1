"""Each library's own benchmark. A tool gives, by algorithm, the seconds for 16 KiB of each of its short runs."""

SIZE = 16384
ALGORITHMS = ("aes-128-gcm", "aes-128-ctr", "sha-256")

Times = dict[str, list[float]]
