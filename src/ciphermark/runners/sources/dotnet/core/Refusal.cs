namespace Ciphermark;

/// <summary>A reply other than <c>ok</c>, with its reason.</summary>
internal sealed class Refusal(string verb, string reason) : Exception(reason)
{
    public string Verb => verb;

    public static Refusal Unsupported(string reason) => new("unsupported", reason);

    public static Refusal Rejected(string reason) => new("rejected", reason);

    public static Refusal Error(string reason) => new("error", reason);

    public static Refusal Of(Exception cause) => cause switch
    {
        Refusal refusal => refusal,
        PlatformNotSupportedException => Unsupported(cause.Message),
        _ => Error($"{cause.GetType().Name}: {cause.Message}"),
    };
}
