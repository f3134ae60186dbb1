package own;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

@State(Scope.Thread)
public class Jca extends Messages {
  private final SecretKeySpec aes = new SecretKeySpec(key, "AES");
  private Cipher gcm;
  private Cipher ctr;
  private MessageDigest sha256;
  private int size;

  @Setup
  public void warmUp() throws GeneralSecurityException {
    gcm = Cipher.getInstance("AES/GCM/NoPadding");
    ctr = Cipher.getInstance("AES/CTR/NoPadding");
    sha256 = MessageDigest.getInstance("SHA-256");
    // The CPU's own instructions come into use after more calls than a short run makes at 16 KiB.
    size = 256;
    for (int call = 0; call < 20_000; call++) {
      gcm();
      ctr();
      sha256();
    }
    size = SIZE;
  }

  @Benchmark
  public int gcm() throws GeneralSecurityException {
    gcm.init(Cipher.ENCRYPT_MODE, aes, new GCMParameterSpec(128, nonce(12)));
    return gcm.doFinal(message, 0, size, out, 0);
  }

  @Benchmark
  public int ctr() throws GeneralSecurityException {
    ctr.init(Cipher.ENCRYPT_MODE, aes, new IvParameterSpec(nonce(16)));
    return ctr.doFinal(message, 0, size, out, 0);
  }

  @Benchmark
  public int sha256() throws GeneralSecurityException {
    sha256.update(message, 0, size);
    return sha256.digest(out, 0, 32);
  }
}
