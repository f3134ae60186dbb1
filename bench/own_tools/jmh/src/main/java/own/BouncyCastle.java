package own;

import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.StreamCipher;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.modes.AEADCipher;
import org.bouncycastle.crypto.modes.GCMBlockCipher;
import org.bouncycastle.crypto.modes.SICBlockCipher;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The lightweight API, where a null key keeps the last schedule. */
@State(Scope.Thread)
public class BouncyCastle extends Messages {
  private final AEADCipher gcm = GCMBlockCipher.newInstance(AESEngine.newInstance());
  private final StreamCipher ctr = SICBlockCipher.newInstance(AESEngine.newInstance());
  private final Digest sha256 = SHA256Digest.newInstance();

  @Setup
  public void setKeys() {
    gcm.init(true, new ParametersWithIV(new KeyParameter(key), nonce(12)));
    ctr.init(true, new ParametersWithIV(new KeyParameter(key), nonce(16)));
  }

  @Benchmark
  public int gcm() throws InvalidCipherTextException {
    gcm.init(true, new ParametersWithIV(null, nonce(12)));
    return gcm.doFinal(out, gcm.processBytes(message, 0, SIZE, out, 0));
  }

  @Benchmark
  public int ctr() {
    ctr.init(true, new ParametersWithIV(null, nonce(16)));
    return ctr.processBytes(message, 0, SIZE, out, 0);
  }

  @Benchmark
  public int sha256() {
    sha256.update(message, 0, SIZE);
    return sha256.doFinal(out, 0);
  }
}
