package core;

import java.security.SecureRandom;

/** Symmetric key generation. Java libraries all draw on the platform's generator. */
final class RandomKey extends Operation {
  private final SecureRandom random = new SecureRandom();
  private final byte[] key;

  RandomKey(Library.Options options) {
    key = new byte[options.bytes()];
  }

  @Override
  protected void call(byte[] nonce, Bytes input, byte[] extra) {
    random.nextBytes(key);
    output.set(key);
  }
}
