package core;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** One {@code run} request: the only loop, and its clock. */
final class Run {
  private final class Lane implements Runnable {
    final Worker worker;
    final long[] times = new long[laps];
    int done;
    long start;
    long end;

    Lane(Worker worker) {
      this.worker = worker;
    }

    @Override
    public void run() {
      // Spinning releases the threads closer together than waking them would.
      waiting.decrementAndGet();
      while (waiting.get() > 0 && !stop) {
        Thread.yield();
      }
      try {
        do {
          long before = System.nanoTime();
          lap(worker, calls);
          end = System.nanoTime();
          start = done == 0 ? before : start;
          times[done++] = end - before;
          if (kept != null) {
            kept.add(worker.result().window(0, Long.MAX_VALUE));
          }
        } while (done < laps && !stop);
      } catch (Throwable cause) {
        failure = cause;
      }
      stop = true;
    }
  }

  private final long calls;
  private final int laps;
  private final List<byte[]> kept;
  private final Lane[] lanes;
  private final AtomicInteger waiting;
  private volatile boolean stop;
  private volatile Throwable failure;

  /** {@code kept} receives each lap's last output, and may be null. */
  Run(Worker[] workers, long calls, int laps, List<byte[]> kept) {
    this.calls = calls;
    this.laps = laps;
    this.kept = kept;
    waiting = new AtomicInteger(workers.length);
    lanes = new Lane[workers.length];
    for (int i = 0; i < workers.length; i++) {
      workers[i].clear();
      lanes[i] = new Lane(workers[i]);
    }
  }

  private static void lap(Worker worker, long calls) throws Exception {
    for (long left = calls; left > 0; left--) {
      worker.call();
    }
  }

  void execute() throws InterruptedException {
    if (lanes.length == 1) {
      lanes[0].run();
    } else {
      runInThreads();
    }
    if (failure != null) {
      throw Refusal.of(failure);
    }
  }

  private void runInThreads() throws InterruptedException {
    Thread[] threads = new Thread[lanes.length];
    int started = 0;
    try {
      for (; started < lanes.length; started++) {
        threads[started] = new Thread(lanes[started]);
        threads[started].start();
      }
    } catch (OutOfMemoryError noMoreThreads) {
      failure = noMoreThreads;
      stop = true;
    }
    for (int i = 0; i < started; i++) {
      threads[i].join();
    }
  }

  long wall() {
    long first = Long.MAX_VALUE;
    long last = Long.MIN_VALUE;
    for (Lane lane : lanes) {
      first = Math.min(first, lane.start);
      last = Math.max(last, lane.end);
    }
    return last - first;
  }

  String lapTimes() {
    StringBuilder text = new StringBuilder();
    for (Lane lane : lanes) {
      for (int i = 0; i < lane.done; i++) {
        text.append(lane.times[i]).append(' ');
      }
    }
    return text.substring(0, text.length() - 1);
  }
}
