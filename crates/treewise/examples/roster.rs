//! Staffs two wards for three days. Nobody works twice in a day, works a day after a night, or
//! changes ward.

use treewise::cover::Problem;

const NURSES: [&str; 5] = ["A", "B", "C", "D", "E"];
const WARDS: [&str; 2] = ["east", "west"];
const DAYS: [&str; 3] = ["Mon", "Tue", "Wed"];
const LEAVE: [(&str, &str); 3] = [("A", "Mon"), ("B", "Tue"), ("A", "Wed")];

fn main() -> treewise::Result<()> {
    let slots =
        |day| WARDS.into_iter().flat_map(move |ward| [(ward, day, "day"), (ward, day, "night")]);
    let rules = |nurse| (0..4).flat_map(move |day| [(nurse, day, "works"), (nurse, day, "rests")]);
    let homes = NURSES.map(|nurse| (nurse, 0, "ward"));
    let secondary = NURSES.into_iter().flat_map(rules).chain(homes);
    let mut roster = Problem::with_colours((0..3).flat_map(slots), secondary)?;
    for slot @ (ward, day, shift) in (0..3).flat_map(slots) {
        for nurse in NURSES.into_iter().filter(|&nurse| !LEAVE.contains(&(nurse, DAYS[day]))) {
            // A night and the next day's day shift share an item, so they exclude each other.
            let rest = (nurse, day + usize::from(shift == "night"), "rests");
            let label = format!("{} {ward} {shift}: nurse {nurse}", DAYS[day]);
            let items = [slot, (nurse, day, "works"), rest];
            roster.add_coloured_option(label, items, [((nurse, 0, "ward"), ward)])?;
        }
    }
    match roster.search().solutions().next() {
        Some(solution) => roster.labels(&solution).for_each(|shift| println!("{shift}")),
        None => println!("no roster keeps the rules"),
    }
    Ok(())
}
