package core;

/** A reply other than {@code ok}, with its reason. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  final String verb;

  private Refusal(String verb, String reason) {
    super(reason, null, false, false);
    this.verb = verb;
  }

  public static Refusal unsupported(String reason) {
    return new Refusal("unsupported", reason);
  }

  public static Refusal rejected(String reason) {
    return new Refusal("rejected", reason);
  }

  public static Refusal error(String reason) {
    return new Refusal("error", reason);
  }

  static Refusal of(Throwable cause) {
    return cause instanceof Refusal refusal ? refusal : error(cause.toString());
  }
}
