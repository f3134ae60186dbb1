namespace Ciphermark;

/// <summary>One worker's library objects for one algorithm and operation. Adapters derive from this.</summary>
internal abstract class Operation : IDisposable
{
    public Output Output { get; } = new();

    /// <summary>False when the library sets the key up again for every message.</summary>
    public virtual bool ReusesKey => true;

    /// <summary>The buffer to allocate outside the clock for inputs of up to this length.</summary>
    public virtual int Capacity(int inputLength) => 0;

    public virtual void SetKey(byte[] key) { }

    /// <summary>Handles one whole message, and leaves the result in <see cref="Output"/>.</summary>
    public abstract void Call(byte[] nonce, ArraySegment<byte> input, byte[] extra);

    public virtual ArraySegment<byte> Result() => Output.Bytes;

    public virtual void Clear() => Output.Clear();

    public virtual void Dispose() { }

    /// <summary>Ends a signature check.</summary>
    protected void Verdict(bool valid) =>
        Output.Exactly(1)[0] = valid ? (byte)1 : throw Refusal.Rejected("the signature does not verify");
}

/// <summary>An operation whose key is a native object, freed as soon as it is replaced.</summary>
internal abstract class Keyed<T>(Func<byte[], T> load) : Operation where T : class, IDisposable
{
    protected T Key { get; private set; } = null!;

    public override void SetKey(byte[] key)
    {
        T loaded = load(key);
        Key?.Dispose();
        Key = loaded;
    }

    public override void Dispose()
    {
        Key?.Dispose();
        base.Dispose();
    }
}

/// <summary>Makes keys, and encodes the last one only when it is asked for.</summary>
internal sealed class Generator<T>(Func<T> generate, Func<T, byte[]> encode) : Operation where T : class, IDisposable
{
    private T? made;

    public override void Call(byte[] nonce, ArraySegment<byte> input, byte[] extra)
    {
        Forget();
        made = generate();
    }

    public override ArraySegment<byte> Result()
    {
        if (made != null)
        {
            Output.Set(encode(made));
            Forget();
        }
        return Output.Bytes;
    }

    public override void Clear()
    {
        Forget();
        base.Clear();
    }

    public override void Dispose()
    {
        Forget();
        base.Dispose();
    }

    private void Forget()
    {
        made?.Dispose();
        made = null;
    }
}
