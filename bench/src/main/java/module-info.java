import org.jspecify.annotations.NullMarked;

/** Workload generators and side-by-side benchmarks. */
@NullMarked
module dev.heddle.bench {
  requires static transitive org.jspecify;
  requires dev.heddle.formats;
  requires dev.heddle.runtime;
  requires dev.heddle.simulation;
}
