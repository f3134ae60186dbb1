package core;

/** Makes keys or parameters, and encodes the last ones only when they are asked for. */
public abstract class Generator<T> extends Operation {
  private T made;

  protected Generator() {}

  protected abstract T generate() throws Exception;

  protected abstract byte[] encode(T value) throws Exception;

  @Override
  protected final void call(byte[] nonce, Bytes input, byte[] extra) throws Exception {
    made = generate();
  }

  @Override
  final Bytes result() throws Exception {
    if (made != null) {
      output.set(encode(made));
      made = null;
    }
    return output;
  }

  @Override
  final void clear() {
    super.clear();
    made = null;
  }
}
