"""The protocol, lists, jobs and the loop. Start-up is paid many times a run, so imports are few."""
