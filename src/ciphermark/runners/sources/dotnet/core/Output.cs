namespace Ciphermark;

/// <summary>An output buffer that is reused from call to call.</summary>
internal sealed class Output
{
    private byte[] buffer = [];

    public int Length { get; set; }

    public ArraySegment<byte> Bytes => new(buffer, 0, Length);

    /// <summary>The buffer, with room for at least <paramref name="capacity"/> bytes.</summary>
    public byte[] Room(int capacity)
    {
        if (buffer.Length < capacity)
        {
            Array.Resize(ref buffer, capacity);
        }
        return buffer;
    }

    /// <summary>Sets the length, for APIs that fill a span of exactly the right size.</summary>
    public Span<byte> Exactly(int length)
    {
        Length = length;
        return Room(length).AsSpan(0, length);
    }

    /// <summary>Adopts an array that the library allocated.</summary>
    public void Set(byte[] value)
    {
        buffer = value;
        Length = value.Length;
    }

    public void Append(ReadOnlySpan<byte> piece)
    {
        int end = checked(Length + piece.Length);
        piece.CopyTo(Room(end <= buffer.Length ? end : checked(2 * end)).AsSpan(Length));
        Length = end;
    }

    public void Clear()
    {
        Array.Clear(buffer);
        Length = 0;
    }
}
