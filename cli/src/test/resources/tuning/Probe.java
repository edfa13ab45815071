import dev.heddle.tune.Parameter;
import dev.heddle.tune.Region;
import dev.heddle.tune.Tuning;
import java.nio.file.Files;
import java.nio.file.Path;

/** Plays the hardware behind a made sysfs tree: time and energy follow the frequency in it. */
public class Probe {
  static final Region STEP = Tuning.phase("step");
  static final Region COMPUTE = Tuning.region("compute");
  static final Region MEMORY = Tuning.region("memory");
  static final Parameter BLOCK = Tuning.parameter("BLOCK", 8, 4);
  static final Path CPU = Path.of("sys/devices/system/cpu");
  static final Path ENERGY = Path.of("sys/class/powercap/intel-rapl:0/energy_uj");

  static long read(Path file) throws Exception {
    return Long.parseLong(Files.readString(file).strip());
  }

  static long megahertz() throws Exception {
    return read(CPU.resolve("cpu1/cpufreq/scaling_max_freq")) / 1000;
  }

  static void spend(long microjoules) throws Exception {
    Files.writeString(ENERGY, (read(ENERGY) + microjoules) % 1_000_000 + "\n");
  }

  static void show(String place) throws Exception {
    long uncore = read(CPU.resolve("intel_uncore_frequency/package_00_die_00/max_freq_khz"));
    System.out.printf(
        "%s %d %d %d %d%n", place, megahertz(), uncore / 1000, Tuning.threads(), BLOCK.get());
  }

  public static void main(String[] args) throws Exception {
    for (int step = 0; args[0].equals("work") && step < 30; step++) {
      try (var _ = STEP.enter()) {
        try (var _ = COMPUTE.enter()) {
          spend(200_000_000 / megahertz());
        }
        try (var _ = MEMORY.enter()) {
          spend(100 * megahertz());
        }
      }
    }
    STEP.enter();
    show("step");
    MEMORY.enter();
    show("memory");
    switch (args[0]) {
      case "throw" -> throw new IllegalStateException("broken");
      case "halt" -> Runtime.getRuntime().halt(3);
      case "hang" -> Thread.sleep(100_000);
      default -> MEMORY.exit();
    }
    show("step");
    STEP.exit();
    show("outside");
  }
}
