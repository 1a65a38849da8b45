"""Every word of the simulated shop. `[a|b]` is either wording, and `{kind}` is the kind of product."""

import itertools
import re
from typing import NamedTuple


def wordings(text: str) -> list[list[str]]:
    """For each phrase between semicolons, all the ways to word it."""
    phrases = (re.split(r"[\[\]]", " ".join(phrase.split())) for phrase in text.split(";"))
    return [["".join(way) for way in itertools.product(*(p.split("|") for p in parts))] for parts in phrases]


Phrases = list[list[str]]


class Aspect(NamedTuple):
    """Something that a product does well or badly."""

    claim: Phrases
    praise: Phrases
    fault: Phrases


class Pole(NamedTuple):
    """One end of a scale of taste, such as small against large."""

    title: Phrases
    claim: Phrases
    suits: Phrases
    jars: Phrases


def aspect(*texts: str) -> Aspect:
    return Aspect(*map(wordings, texts))


def pole(*texts: str) -> Pole:
    return Pole(*map(wordings, texts))


ASPECTS = {
    "value": aspect(
        "[Honest|Real|Lasting] value for [every day|the money]; More for your money",
        """the price is [fair|very reasonable|hard to beat]; it is [worth every penny|good value|a bargain];
        you [cannot|won't] do better for the money; it wasn't expensive for what you get""",
        """the price is [too high|steep|hard to justify]; it is [overpriced|poor value|not worth the money];
        you can do better for [less|half the price]; it is no bargain""",
    ),
    "build": aspect(
        "[Built|Made|Tested] to last for years; [Reinforced|Rugged|Durable] construction throughout",
        """the build is [solid|sturdy|excellent]; it [still looks new|has held up well] after [months|a year];
        it doesn't feel [cheap|flimsy] at all; nothing has [broken|come loose|worn out] so far""",
        """the build is [flimsy|shoddy|not good]; it [broke|fell apart] after [a week|two months|a few uses];
        it doesn't feel [solid|sturdy|durable]; a piece [came loose|broke off] [on day one|almost at once]""",
    ),
    "battery": aspect(
        "[Long-life|Fast-charging|All-day] battery; Runs for hours on one charge",
        """the battery [lasts for ages|is excellent|charges quickly];
        I [rarely|hardly ever] need to charge it;
        the battery has never let me down; battery life is [great|better than promised|not a problem]""",
        """the battery [dies quickly|is weak|drains overnight]; it [won't|does not] hold a charge;
        charging takes [forever|all night]; battery life is [poor|not great|half of what they claim]""",
    ),
    "sound": aspect(
        "[Rich|Balanced|Clear] sound with [deep bass|fine detail]; Tuned for a [warm|natural] tone",
        """the sound is [rich|clear|warm|full]; it sounds [wonderful|great|better than I hoped];
        there is no [distortion|buzz] in the sound; the tone is [lovely|never harsh]""",
        """the sound is [tinny|muddy|thin|harsh]; it doesn't sound [good|clear|right];
        there is a [buzz|rattle] in the sound; the tone is [dull|not pleasant]""",
    ),
    "connection": aspect(
        "[Stable|Long-range] wireless connection; Pairs with your phone in seconds",
        """the connection [is stable|never drops]; it pairs [instantly|first time] with my phone;
        I have had no [trouble|problems] connecting; the wireless range is [great|impressive]""",
        """the connection [keeps dropping|is not stable]; it [won't pair|rarely pairs] with my phone;
        I have had [endless|constant] trouble connecting; the wireless range is [poor|a few steps at best]""",
    ),
    "comfort": aspect(
        "[Shaped|Designed] for all-day comfort; [Ergonomic|Comfortable] from the first use",
        """it is [very|really|so] comfortable; comfort is [excellent|the best part];
        it never gets uncomfortable; I have no [aches|soreness] after hours of use""",
        """it is [not|not at all|far from] comfortable; comfort is [poor|an afterthought];
        it gets uncomfortable [quickly|after an hour]; it leaves me [sore|aching]""",
    ),
    "cleaning": aspect(
        "[Wipes|Comes] clean in seconds; [Stain-resistant|Easy-clean] finish",
        """it is [easy|quick|a breeze] to clean; cleaning takes [seconds|no effort];
        it doesn't stain; it is not hard to keep clean""",
        """it is [hard|a pain|not easy] to clean; cleaning takes [ages|real effort];
        it stains [easily|at once]; [dirt|grime] collects where you can't reach it""",
    ),
    "setup": aspect(
        "[Quick|Tool-free|Five-minute] setup; Comes with [clear|illustrated] instructions",
        """setup was [quick|easy|painless]; the instructions are [clear|easy to follow];
        I had no trouble setting it up; it was ready in [five|ten] minutes""",
        """setup was [a nightmare|slow|not easy]; the instructions are [confusing|useless|not clear];
        I needed [help|a video] to set it up; it took [two hours|all afternoon] to set up""",
    ),
    "noise": aspect(
        "[Whisper-quiet|Low-noise] operation; Quiet enough for [early mornings|late nights]",
        """it is [very|surprisingly|nice and] quiet; it is not [loud|noisy] at all;
        you can [barely|hardly] hear it; the noise never wakes anyone""",
        """it is [very|far too|annoyingly] [loud|noisy]; it is not [quiet|as quiet as they say];
        you can hear it [in the next room|through the wall]; the noise [gets on my nerves|wakes everyone]""",
    ),
    "power": aspect(
        "[Powerful|High-torque|Efficient] motor; Power to spare for tough jobs",
        """the motor is [strong|powerful]; it has [plenty of|more than enough] power;
        the motor never [struggles|stalls]; there is no lack of power""",
        """the motor is [weak|not powerful]; it has [too little|hardly any] power;
        the motor [struggles|stalls|overheats] under load; it lacks power""",
    ),
    "heat": aspect(
        "[Fast|Even|Steady] heating; Holds its temperature",
        """it heats [evenly|quickly]; the temperature stays [steady|just right];
        I never wait long for it to heat up; the heat is [consistent|easy to control]""",
        """it heats [unevenly|slowly]; the temperature [is all over the place|is never right];
        it doesn't get hot enough; the heat is [patchy|hard to control]""",
    ),
    "grip": aspect(
        "[Non-slip|Textured|Secure] grip; A sure grip, wet or dry",
        """the grip is [secure|excellent|just right]; it [never slips|doesn't slip];
        it grips well even when wet; the surface is not slippery""",
        """the grip is [poor|awkward|not secure]; it [keeps slipping|slips all the time];
        it has no grip when wet; the surface is [too|very] slippery""",
    ),
    "blade": aspect(
        "[Razor-sharp|Hardened|Precision-ground] blade; Keeps its edge cut after cut",
        """the blade [is very sharp|stays sharp|holds its edge]; it cuts [cleanly|with no effort];
        the blade hasn't gone dull; I have not had to sharpen it""",
        """the blade [is dull|went blunt in weeks|is not sharp]; it [doesn't cut|barely cuts] cleanly;
        the blade [chipped|rusted]; the edge needs sharpening all the time""",
    ),
    "leaks": aspect(
        "[Sealed|Watertight] against leaks; Leak-tested before it ships",
        """it [never leaks|doesn't leak]; I have had no leaks; not a drop of water gets through;
        it is [completely|properly] watertight""",
        """it leaks [badly|every time|a little]; it [started leaking|sprang a leak] within a month;
        water [gets|seeps] through; it is not watertight""",
    ),
    "fabric": aspect(
        "[Soft|Breathable|Tightly woven] fabric; [Double-stitched|Neatly finished] seams",
        """the fabric is [soft|lovely|thick]; the stitching is [neat|strong];
        the fabric hasn't [frayed|faded]; the material is not [scratchy|thin]""",
        """the fabric is [scratchy|thin|not soft]; the stitching [came undone|is sloppy];
        the fabric [frayed|faded] quickly; the material [tears|snags] easily""",
    ),
    "weight": aspect(
        "[Light|Easy] to carry; [Lightweight|Featherweight] design",
        """it is [light|easy] to carry; the weight is [just right|barely noticeable];
        it is not heavy; it weighs [next to nothing|less than my old one]""",
        """it is [heavy|tiring|not easy] to carry; the weight is [a problem|too much];
        it is not as light as they say; it weighs [a ton|more than my old one]""",
    ),
    "stability": aspect(
        "[Stable|Wobble-free|Well-balanced] base; Stays firmly in place",
        """it is [very|perfectly] stable; it [doesn't wobble|never tips over];
        it stays [put|where I put it]; there is no wobble""",
        """it is [unstable|not stable|wobbly]; it [wobbles|tips] at the slightest touch;
        it won't stay [put|in place]; there is a [bad|constant] wobble""",
    ),
    "accuracy": aspect(
        "[Accurate|Precise|Repeatable] readings; Calibrated at the factory",
        """the readings are [accurate|consistent|spot on]; accuracy is [excellent|impressive];
        it has never given a wrong reading; it doesn't drift""",
        """the readings are [off|erratic|not accurate]; accuracy is [poor|hit and miss];
        it never gives the same reading twice; it [drifts|needs recalibrating] constantly""",
    ),
    "light": aspect(
        "[Bright|Even|Flicker-free] light; [Adjustable|Generous] brightness",
        """the light is [bright|even|pleasant]; brightness is [excellent|more than enough];
        the light doesn't flicker; there is no glare""",
        """the light is [dim|harsh|not bright enough]; brightness is [poor|disappointing];
        the light flickers; the glare [hurts my eyes|is awful]""",
    ),
    "controls": aspect(
        "[Responsive|Intuitive|Well-placed] controls; Every control within easy reach",
        """the controls are [intuitive|responsive|well placed]; the buttons [feel good|work every time];
        the controls are not confusing; I never [fumble|struggle] with the controls""",
        """the controls are [fiddly|confusing|not intuitive]; the buttons [stick|only work sometimes];
        the controls make no sense; I [still|always] struggle with the controls""",
    ),
    "fun": aspect(
        "Hours of [fun|play]; A favorite to come back to again and again",
        """it is [great|so much|endless] fun; it never gets [boring|old];
        it gets played with [daily|every weekend]; nobody here has tired of it""",
        """it is [no|not much] fun; it gets [boring|old] fast;
        it was [ignored|forgotten] after a day; nobody here wants to play with it""",
    ),
    "tuning": aspect(
        "Holds its tuning; [Smooth|Geared] tuning pegs",
        "it [stays|keeps] in tune for days; tuning is [smooth|easy]; it hardly ever goes out of tune",
        "it [won't|does not] stay in tune; tuning is [a chore|a daily fight]; the tuning pegs slip",
    ),
}

STYLES = [
    (
        pole(
            "Basic; Essential; Everyday; Budget",
            """An affordable choice for [tight budgets|students|a first home]; Budget-friendly and practical;
            [Plain|Economical] materials keep the cost down""",
            "I wanted something [inexpensive|basic] and this is it; a budget model is all I need",
            "it is too [basic|entry-level] for me; I should have paid more for a premium model",
        ),
        pole(
            "Premium; Deluxe; Signature; Reserve",
            """[Crafted|Finished by hand] from premium materials; A luxury [gift|upgrade] for the discerning;
            Our [finest|flagship] model, with an extended warranty""",
            "it has the [premium|luxury] feel I was after; I like to buy the high-end model",
            "it is [fancier|more luxurious] than I need; the premium extras are wasted on me",
        ),
    ),
    (
        pole(
            "Mini; Compact; Travel; Slim",
            """Compact enough for [small apartments|travel|tight spaces]; [Stows|Tucks] away when not in use;
            A [slim|space-saving] shape that goes anywhere""",
            "the compact size suits [my small apartment|me]; I love how little space it takes",
            "it is too [small|tiny] for my needs; I wish I had bought a bigger one",
        ),
        pole(
            "XL; Large; Grand; Max",
            """[Generously sized|Extra large] for those who need more; Full-size, with nothing scaled down;
            The [biggest|largest] size in the range""",
            "the [large|generous] size is what I wanted; I am glad I went for the big one",
            "it is too [big|bulky] for me; it takes up more space than I have",
        ),
    ),
    (
        pole(
            "Classic; Heritage; Retro; Vintage",
            """[Timeless|Traditional|Vintage] styling in [warm|muted] colors; A classic look that never dates;
            Inspired by [retro|mid-century] designs""",
            "I love the [retro|classic|vintage] look; the traditional style is very me",
            "the look is too [old-fashioned|dated] for me; the retro style is not my thing",
        ),
        pole(
            "Modern; Urban; Studio; Edge",
            """[Sleek|Minimalist|Contemporary] lines in a [matte|satin] finish; A bold, modern look;
            [Streamlined|Modern] styling in [graphite|white|slate]""",
            "I love the [sleek|modern|minimalist] look; the contemporary style is very me",
            "the look is too [cold|stark] for me; the modern style is not my thing",
        ),
    ),
    (
        pole(
            "Easy; Simple; Starter; Go",
            """[Ideal|Made] for beginners; [Simple|Straightforward] to use, with nothing to learn;
            No frills and no fuss""",
            "it is [ideal|just right] for a beginner like me; I like how simple it is",
            "I outgrew it [quickly|in a month]; it is too [simple|limited] for serious use",
        ),
        pole(
            "Pro; Expert; Advanced; Master",
            """[Developed|Designed] for [professionals|serious enthusiasts]; Advanced features for experts;
            [Customizable|Adjustable] down to the last detail""",
            "it has the advanced features I wanted; as an enthusiast I like all the options",
            "it is too [complicated|advanced] for me; a beginner like me will never use all the options",
        ),
    ),
]

# Each kind of product: its aspects besides value and build, what it is for, and the features it may have.
CATALOG = {
    "Kitchen": {
        "Chef's Knife": ("blade grip", "slicing and dicing", "forged steel; a walnut handle; a sheath"),
        "Skillet": (
            "heat cleaning grip",
            "searing and frying",
            "a ceramic coating; a glass lid; an iron core",
        ),
        "Blender": ("power noise cleaning", "smoothies and soups", "a glass jar; a pulse mode; a to-go cup"),
        "Toaster": ("heat controls cleaning", "toast and bagels", "wide slots; a crumb tray; a defrost mode"),
        "Rice Cooker": ("heat cleaning controls", "rice and grains", "a steam basket; a timer; a steel pot"),
        "Food Scale": (
            "accuracy battery",
            "baking and meal prep",
            "a tare button; a bowl; a backlit display",
        ),
    },
    "Coffee & Tea": {
        "Coffee Grinder": ("noise power cleaning", "fresh coffee", "conical burrs; a bean hopper; a timer"),
        "Espresso Maker": ("heat leaks setup", "espresso and lattes", "a steam wand; a tamper; a cup warmer"),
        "French Press": ("cleaning leaks", "full-bodied coffee", "a mesh filter; a glass carafe; a scoop"),
        "Kettle": (
            "heat noise leaks",
            "tea and pour-over coffee",
            "a gooseneck spout; auto shutoff; a filter",
        ),
        "Teapot": ("leaks grip cleaning", "loose-leaf tea", "an infuser; a stoneware body; two cups"),
        "Milk Frother": ("power battery cleaning", "lattes and cocoa", "a steel whisk; a stand; two speeds"),
    },
    "Audio": {
        "Headset": ("sound comfort battery", "music and calls", "noise canceling; foam ear pads; a case"),
        "Speaker": ("sound connection battery", "music in any room", "Bluetooth; stereo pairing; a strap"),
        "Turntable": ("sound setup stability", "vinyl records", "a belt drive; a preamp; a dust cover"),
        "Soundbar": ("sound setup connection", "movies and TV", "a subwoofer; a remote; a wall mount"),
        "Radio": ("sound controls battery", "news and music", "station presets; an alarm; a long antenna"),
        "Microphone": ("sound setup", "podcasts and vocals", "a pop filter; a desk stand; a USB cable"),
    },
    "Camping": {
        "Tent": ("leaks setup weight", "nights outdoors", "a rain fly; aluminum poles; mesh windows"),
        "Sleeping Bag": ("comfort fabric weight", "cold nights in camp", "down fill; a hood; a stuff sack"),
        "Backpack": ("comfort fabric leaks", "hiking and trekking", "a hip belt; a rain cover; side pockets"),
        "Lantern": ("light battery weight", "camp and power cuts", "a hook; solar charging; a red mode"),
        "Camp Stove": ("heat stability weight", "meals on the trail", "a windscreen; an igniter; a case"),
        "Hammock": ("comfort fabric setup", "rest on the trail", "tree straps; a bug net; carabiners"),
    },
    "Fitness": {
        "Yoga Mat": ("grip comfort cleaning", "yoga and stretching", "a cork top; a strap; alignment marks"),
        "Kettlebell": ("grip stability", "strength workouts", "a cast iron core; a vinyl coat; a flat base"),
        "Exercise Bike": (
            "noise setup comfort",
            "indoor cardio",
            "magnetic resistance; a gel seat; a display",
        ),
        "Sport Watch": ("accuracy battery connection", "running and training", "GPS; a pulse sensor; alerts"),
        "Water Bottle": ("leaks cleaning grip", "the gym and the trail", "a straw lid; insulation; a loop"),
        "Massager": ("power noise battery", "recovery after workouts", "four heads; three speeds; a case"),
    },
    "Home Office": {
        "Desk Chair": ("comfort setup fabric", "long days at work", "lumbar support; armrests; a mesh back"),
        "Desk Lamp": ("light stability controls", "reading and work", "a dimmer; a swing arm; a USB port"),
        "Keyboard": ("comfort noise connection", "typing and coding", "a backlight; a wrist rest; hot keys"),
        "Mouse": ("comfort connection battery", "work and gaming", "an optical sensor; side buttons; a dock"),
        "Standing Desk": (
            "stability setup power",
            "work on your feet",
            "a bamboo top; presets; a cable tray",
        ),
        "Printer": ("setup connection noise", "documents and photos", "a scanner; ink tanks; a paper tray"),
    },
    "Garden & Tools": {
        "Drill": ("power battery grip", "repairs and projects", "a keyless chuck; a bit set; a work light"),
        "Pruner": ("blade grip comfort", "roses and shrubs", "a safety lock; a sap groove; a holster"),
        "Garden Hose": ("leaks weight", "watering lawns and beds", "brass fittings; a spray nozzle; a reel"),
        "Hedge Trimmer": ("blade power weight", "hedges and shrubs", "a hand guard; a swivel head; a cover"),
        "Laser Level": ("accuracy battery setup", "shelves and tiling", "a tripod; a green beam; a magnet"),
        "Leaf Blower": ("power noise weight", "lawns and patios", "a turbo mode; a mulch bag; a strap"),
    },
    "Toys & Games": {
        "Board Game": ("fun setup", "family game night", "wooden pieces; a solo mode; illustrated cards"),
        "Block Set": ("fun cleaning", "young builders", "magnetic tiles; a storage tub; an idea book"),
        "Train Set": ("fun setup noise", "playtime on the floor", "a bridge; curved track; a station"),
        "Toy Robot": ("fun battery controls", "curious kids", "coding cards; a remote; light-up eyes"),
        "Drone": ("fun battery connection", "backyard flying", "a camera; spare propellers; a hover mode"),
        "Teddy Bear": ("fabric cleaning", "bedtime cuddles", "plush fur; stitched eyes; a knitted scarf"),
    },
    "Pets": {
        "Dog Bed": ("fabric cleaning stability", "sleepy dogs", "memory foam; a washable cover; a bolster"),
        "Cat Tree": ("stability setup fabric", "cats that climb", "sisal posts; a perch; a hideaway"),
        "Leash": ("grip fabric", "daily dog walks", "reflective trim; a swivel clip; a padded handle"),
        "Pet Fountain": ("noise leaks cleaning", "thirsty cats and dogs", "a filter; a steel bowl; a pump"),
        "Pet Carrier": ("fabric weight cleaning", "trips to the vet", "mesh sides; a fleece pad; a strap"),
        "Pet Clipper": ("blade noise battery", "grooming at home", "guide combs; a brush; a charging dock"),
    },
    "Instruments": {
        "Guitar": ("sound tuning comfort", "strumming and picking", "a spruce top; a gig bag; steel strings"),
        "Ukulele": ("sound tuning", "songs and sing-alongs", "a mahogany body; nylon strings; a songbook"),
        "Digital Piano": ("sound controls setup", "practice and recitals", "weighted keys; a pedal; a stand"),
        "Guitar Amp": ("sound controls weight", "practice and gigs", "reverb; overdrive; a headphone jack"),
        "Tuner": ("accuracy battery", "guitar, bass and violin", "a clip; a color display; a metronome"),
        "Drum Pad": ("sound controls stability", "rhythm practice", "drumsticks; a kick pedal; MIDI output"),
    },
}

BRANDS = {
    "Kitchen": "Pellwick Ovenna Tarrowby Sizzora Copperlark Brindlo",
    "Coffee & Tea": "Brewmoor Cremalto Steepwyn Morrowcup Tazzelle Ovenna",
    "Audio": "Sonvale Auralark Tonwick Hummio Veltrano Quillomar",
    "Camping": "Fernridge Trekmoor Ashtarn Pinewend Cairnlo Wildermoss",
    "Fitness": "Stridora Flexwyn Kinevara Pulsetta Torvane Trekmoor",
    "Home Office": "Deskwyn Quillomar Ergolark Nibworth Lumetto Paperlo",
    "Garden & Tools": "Hedgewyn Boltmere Gravenholt Sprigby Ironlark Torvane",
    "Toys & Games": "Wobbleton Pipkinly Tinkermoor Jumblo Kitewick Doodlefox",
    "Pets": "Wagmoor Purrwick Snootle Barkwyn Tailora Muzzlo",
    "Instruments": "Fretmoor Cadenzo Larkspell Strumwick Bellavane Tonwick",
}

MODELS = wordings("[2|3|5|7]; [II|III]; [A|C|K|S|T|V][10|20|40|50|70|90]; [100|200|300|500|700]")
OPENINGS = wordings(
    """[The|Our] {kind} for {use}; {brand} made this {kind} for {use};
    Meet the {brand} {kind}, made for {use};
    This {kind} is [meant|made|designed] for {use}; [New|Direct] from {brand}: the {kind} for {use}"""
)
FEATURES = wordings("[Comes with|Features|It has|Includes|You get] {features}; Complete with {features}")
SMALL_PRINT = wordings(
    """Backed by a [one|two|three]-year warranty; Ships in [recyclable|gift-ready|plain] packaging;
    Available in [black|green|navy|red|cream] and [gray|white|sand]; Returns are free for [30|60] days;
    Colors may differ from the photos"""
)

# Neighboring verdicts share some phrases, so that the words never give the stars away entirely.
VERDICTS = {
    1: wordings(
        """[Terrible|Awful|Useless|Horrible][| {kind}]; [Do not|Don't] buy this[| {kind}];
        I [returned it|want a
        refund]; [A complete|What a] waste of money; [Very|So] disappointed; Worst {kind} I have [owned|used];
        Never again; I [cannot|would not] recommend [it|this {kind}]; Not [good|happy] at all; Not for me;
        I really wanted to love this {kind}; Great, if you enjoy returning things"""
    ),
    2: wordings(
        """[Disappointing|Poor|Mediocre][| {kind}]; Not [great|good|impressed|what I hoped for]; Not for me;
        I [expected|hoped for] [more|better]; I [cannot|would not] recommend [it|this {kind}]; I returned it;
        I really wanted to love this {kind}; [Very|A bit] disappointed; I won't buy it again; Just okay"""
    ),
    3: wordings(
        """[Okay|Average|Decent][| {kind}]; Not [bad|great]; Just okay; It does the job; Mixed feelings;
        I neither love nor hate it; Nothing special; I [expected|hoped for] [more|better]; A bit disappointed;
        Good, not great; It will do for now; Works as described"""
    ),
    4: wordings(
        """[Good|Nice|Solid|Decent|Great][| {kind}]; Not bad[| at all]; It does the job; Almost perfect;
        I [like|really like] [it|this {kind}]; [Happy|Pleased] with [it|this purchase]; Works as described;
        I would [recommend it|buy it again]; No [big|real] complaints; Better than I expected"""
    ),
    5: wordings(
        """[Excellent|Great|Fantastic|Perfect|Good][| {kind}]; [Love|I love|Absolutely love] [it|this {kind}];
        Best {kind} I have [owned|used]; Highly recommended; I [couldn't|could not] be happier; No regrets;
        [Very happy|Delighted|Pleased] with [it|this purchase]; I would [recommend it|buy it again];
        Better than I expected; Works as described; You won't be disappointed; I can't fault it"""
    ),
}
BACKSTORIES = wordings(
    """I [bought|got|ordered] this {kind} for {use}; [Bought|Ordered] this [for|as a gift for] my
    [sister|dad|daughter|son|wife|husband|friend|mom]; This is my [first|second|third] {kind};
    I waited a while before writing this; My old {kind} [finally died|went missing];
    [A friend|A coworker|My neighbor] suggested {brand};
    I picked it up [on sale|on a whim|after much research];
    I had never heard of {brand} before; I compared [a few|several] before choosing this one;
    I chose it because it comes with {feature}"""
)
ASIDES = wordings(
    """It arrived [on time|a day early|two days late]; The box was [dented|huge|easy to open];
    We use it [most days|on weekends|now and then]; I will update this if anything changes;
    The color is [close to|darker than|lighter than] the photo; Hope this helps;
    Shipping was [fast|slow]; It came with {feature}, as listed"""
)
LEAD_INS = [
    "Honestly, ",
    "So far, ",
    "In my case, ",
    "For the record, ",
    "I have to say ",
    "To my surprise, ",
]
AGREEING = [", and ", ", and ", ". ", ". ", ". Also, ", ". Plus, ", ". On top of that, "]
CONTRASTING = [", but ", ", but ", ", though ", ", yet ", ". However, ", ". That said, ", ". Then again, "]
