package own;

import java.nio.ByteBuffer;
import java.util.Random;

/** One 16 KiB message, room for its output, and nonces that never repeat. */
public abstract class Messages {
  static final int SIZE = 16384;

  final byte[] key = new byte[16];
  final byte[] message = new byte[SIZE];
  final byte[] out = new byte[SIZE + 16];
  private long count;

  Messages() {
    // Table-based AES would find an all-zero message unusually kind to the cache.
    new Random(1).nextBytes(message);
  }

  byte[] nonce(int length) {
    return ByteBuffer.allocate(length).putLong(++count).array();
  }
}
