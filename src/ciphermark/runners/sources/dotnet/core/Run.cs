using System.Diagnostics;
using System.Text;

namespace Ciphermark;

/// <summary>One <c>run</c> request: the only loop, and its clock.</summary>
/// <param name="kept">Receives each lap's last output.</param>
internal sealed class Run(Worker[] workers, long calls, int laps, List<byte[]>? kept)
{
    private readonly Lane[] lanes = Array.ConvertAll(workers, worker => new Lane(worker, new long[laps]));
    private int waiting = workers.Length;
    private volatile bool stop;
    private volatile Exception? failure;

    public long Wall => Nanoseconds(lanes.Max(lane => lane.End) - lanes.Min(lane => lane.Start));

    public void Execute()
    {
        Array.ForEach(workers, worker => worker.Clear());
        if (lanes.Length == 1)
        {
            Work(lanes[0]);
        }
        else
        {
            WorkInThreads();
        }
        if (failure != null)
        {
            throw Refusal.Of(failure);
        }
    }

    public string LapTimes()
    {
        var text = new StringBuilder();
        foreach (Lane lane in lanes)
        {
            foreach (long ticks in lane.Ticks.AsSpan(0, lane.Done))
            {
                text.Append(Nanoseconds(ticks)).Append(' ');
            }
        }
        return text.ToString(0, text.Length - 1);
    }

    private static long Nanoseconds(long ticks) => (long)(ticks * (1e9 / Stopwatch.Frequency));

    private void Work(Lane lane)
    {
        // Spinning releases the threads closer together than waking them would.
        Interlocked.Decrement(ref waiting);
        while (Volatile.Read(ref waiting) > 0 && !stop)
        {
            Thread.Yield();
        }
        Worker worker = lane.Worker;
        try
        {
            do
            {
                long before = Stopwatch.GetTimestamp();
                for (long left = calls; left > 0; left--)
                {
                    worker.Call();
                }
                lane.End = Stopwatch.GetTimestamp();
                lane.Start = lane.Done == 0 ? before : lane.Start;
                lane.Ticks[lane.Done++] = lane.End - before;
                kept?.Add(worker.Result().ToArray());
            } while (lane.Done < laps && !stop);
        }
        catch (Exception cause)
        {
            failure = cause;
        }
        stop = true;
    }

    private void WorkInThreads()
    {
        List<Thread> started = [];
        try
        {
            foreach (Lane lane in lanes)
            {
                var thread = new Thread(() => Work(lane));
                thread.Start();
                started.Add(thread);
            }
        }
        catch (OutOfMemoryException noMoreThreads)
        {
            failure = noMoreThreads;
            stop = true;
        }
        started.ForEach(thread => thread.Join());
    }

    private sealed record Lane(Worker Worker, long[] Ticks)
    {
        public int Done { get; set; }

        public long Start { get; set; }

        public long End { get; set; }
    }
}
