package core;

import java.util.Arrays;

/** Part of an array: a message, or an output buffer that is reused from call to call. */
public final class Bytes {
  static final byte[] NONE = {};

  public byte[] array;
  public final int offset;
  public int length;

  Bytes(byte[] array, int offset, int length) {
    this.array = array;
    this.offset = offset;
    this.length = length;
  }

  Bytes(byte[] array) {
    this(array, 0, array.length);
  }

  /** The buffer, with room for {@code capacity} bytes. */
  public byte[] room(int capacity) {
    if (array.length < capacity) {
      array = Arrays.copyOf(array, capacity);
    }
    return array;
  }

  /** Adopts an array that the library allocated. */
  public void set(byte[] value) {
    array = value;
    length = value.length;
  }

  public void append(byte[] source, int count) {
    System.arraycopy(source, 0, room(length + count), length, count);
    length += count;
  }

  /** For APIs that take only a whole array. Copies only when this is part of one. */
  public byte[] whole() {
    return length == array.length ? array : window(0, length);
  }

  byte[] window(long start, long count) {
    int from = (int) Math.min(start, length);
    int size = (int) Math.min(count, length - from);
    return Arrays.copyOfRange(array, offset + from, offset + from + size);
  }

  void clear() {
    Arrays.fill(array, (byte) 0);
    length = 0;
  }
}
