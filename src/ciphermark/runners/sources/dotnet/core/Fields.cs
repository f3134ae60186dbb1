using System.Buffers.Binary;

namespace Ciphermark;

/// <summary>The protocol's "fields": byte strings, each after its length as four big-endian bytes.</summary>
internal static class Fields
{
    public static ReadOnlySpan<byte> At(ReadOnlySpan<byte> encoded, int index)
    {
        for (int skipped = 0; ; skipped++)
        {
            if (!BinaryPrimitives.TryReadUInt32BigEndian(encoded, out uint length) || length > encoded.Length - sizeof(uint))
            {
                throw Refusal.Error($"field {skipped} of the key is missing or cut short");
            }
            if (skipped == index)
            {
                return encoded.Slice(sizeof(uint), (int)length);
            }
            encoded = encoded[(sizeof(uint) + (int)length)..];
        }
    }

    public static byte[] Join(params byte[][] items)
    {
        var joined = new Output();
        Span<byte> length = stackalloc byte[sizeof(uint)];
        foreach (byte[] item in items)
        {
            BinaryPrimitives.WriteInt32BigEndian(length, item.Length);
            joined.Append(length);
            joined.Append(item);
        }
        return [.. joined.Bytes];
    }
}
