import { isRecorded } from '../cases/case-folder';
import { compareCase } from '../comparison/checker';
import { Comparison, formatComparison } from '../comparison/compare';
import { Tally } from '../comparison/tally';

/** Prints each disagreement, and the sum. */
export function compareFolders(dirs: readonly string[]): Tally {
  const tally = new Tally(dirs.filter(isRecorded).flatMap((dir) => {
    const comparisons = compareOrCrash(dir);
    comparisons.filter(({ outcome }) => outcome !== 'same').forEach((comparison) => console.log(`${dir}: ${formatComparison(comparison)}`));
    return comparisons;
  }));
  console.log(tally.toString());
  return tally;
}

function compareOrCrash(dir: string): Comparison[] {
  try {
    return compareCase(dir);
  } catch (error) {
    return [{ subject: 'verdict', outcome: 'wrong', said: String(error), recorded: 'a verdict' }];
  }
}
