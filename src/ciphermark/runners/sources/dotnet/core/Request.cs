using System.Globalization;
using System.Text;

namespace Ciphermark;

/// <summary>One message from the engine.</summary>
internal sealed class Request
{
    private const int LongestName = 64;

    private readonly Dictionary<string, string> fields = [];

    private Request(string verb) => Verb = verb;

    public string Verb { get; }

    public byte[] Payload { get; private set; } = [];

    /// <summary>Reads the whole message before refusing any of it, so that the stream stays in step.</summary>
    public static Request Read(Stream input)
    {
        var line = new StringBuilder();
        for (byte next = ReadByte(input); next != '\n'; next = ReadByte(input))
        {
            line.Append((char)next);
        }
        string[] words = line.ToString().Split(' ');
        var request = new Request(words[0]);
        string? malformed = null;
        foreach (string word in words.AsSpan(1))
        {
            if (word.Split('=', 2) is not [string name, string value] || !request.fields.TryAdd(name, value))
            {
                malformed = word;
            }
        }
        request.Payload = ReadPayload(input, request.Number("len", 0, absent: 0));
        return malformed == null ? request : throw Refusal.Error($"malformed or repeated field '{malformed}'");
    }

    public void Allow(params string[] names)
    {
        foreach (string name in fields.Keys)
        {
            if (Array.IndexOf(names, name) < 0)
            {
                throw Refusal.Error($"{Verb} has no field '{name}'");
            }
        }
    }

    public void NeedOneOf(params string[] names)
    {
        if (Array.FindAll(names, Has).Length != 1)
        {
            throw Refusal.Error($"{Verb} needs exactly one of {string.Join(", ", names)}");
        }
    }

    public bool Has(string name) => fields.ContainsKey(name);

    public string Text(string name) =>
        fields.GetValueOrDefault(name) ?? throw Refusal.Error($"{Verb} needs the field '{name}'");

    /// <summary>The name of a list or a job.</summary>
    public string Name(string field) => Text(field).Length is > 0 and <= LongestName
        ? Text(field)
        : throw Refusal.Error($"{field} must have 1 to {LongestName} characters");

    /// <summary>One of the given values; the first is the default.</summary>
    public string Choice(string name, params string[] values)
    {
        string value = fields.GetValueOrDefault(name, values[0]);
        return Array.IndexOf(values, value) >= 0 ? value : throw Refusal.Error($"{name} must be {string.Join(" or ", values)}");
    }

    public long Number(string name, long least, long? absent = null)
    {
        if (absent is long fallback && !Has(name))
        {
            return fallback;
        }
        return long.TryParse(Text(name), NumberStyles.None, CultureInfo.InvariantCulture, out long value) && value >= least
            ? value
            : throw Refusal.Error($"{name} must be a whole number from {least}, not '{Text(name)}'");
    }

    /// <summary>A number that sizes an array.</summary>
    public int Size(string name, int least, int? absent = null)
    {
        long value = Number(name, least, absent);
        return value <= Array.MaxLength ? (int)value : throw Refusal.Error($"{name}={value} is more than a .NET array holds");
    }

    private static byte ReadByte(Stream input) =>
        input.ReadByte() is >= 0 and int next ? (byte)next : throw new EndOfStreamException();

    private static byte[] ReadPayload(Stream input, long length)
    {
        byte[] payload;
        try
        {
            payload = new byte[length];
        }
        catch (Exception cause) when (cause is OutOfMemoryException or OverflowException)
        {
            for (long left = length; left > 0; left--)
            {
                ReadByte(input);
            }
            throw Refusal.Error($"cannot allocate {length} bytes");
        }
        input.ReadExactly(payload);
        return payload;
    }
}
