"""The words of which passwords are made. Each has three or four letters, and is fit for a child.

A password is stored as a hash of its text, so this list may change.
"""

WORDS = """
    able ace add aim air ant arch arm army art ash atom aunt axe baby back bag bake band bank bark barn base
    bat bath bay bead beak beam bean bear bed bee beef bell belt bend best big bike bird blue boat boil bold
    bolt bone book boot boss bowl box bud bug bulb bump bun bus busy buzz cab cafe cage cake calf calm camp
    cap cape car card carp cart case cash cat cave chef chin chip chop city clam clap claw clay clip club
    clue coal coat cod code coin cold comb cone cook cool cord cork corn cow crab crew crop crow cub cube
    cup curl dash date dawn day deal deck deep deer den desk dew dial dice dig dime dish disk dive dock dog
    doll dome door dot dove draw drip drop drum dry duck dune dusk dust ear east easy echo edge eel egg elf
    elk elm end eye face fact fair fan far farm fast fern fig fill film fin find fine fir fire fish five fix
    fizz flag flat flip flow fly foam fog fold fond food foot fork fort four fox free frog fun fur game gap
    gate gaze gear gem gift glad glee glow glue goal goat gold golf good grab grid grin grow gulf gull gum
    hail hair half hall ham hand hare harp hat hawk hay heal heap heat heel help hen herb hero hide hike
    hill hint hive hold home hood hoof hook hop hope host hour hum hut ice icon idea inch ink inn iris iron
    item ivy jade jam jar jazz jet job jog join joke joy jug jump keen keep key kilo kind king kit kite kiwi
    knee knit knot lab lace lake lamb lamp land lane lark last lava lawn leaf leap leek left lend lens lid
    lift lily lime line link lion list loaf lock loft log long look loop loud luck lynx mail map mask mast
    mat maze meal meet melt menu mild milk mill mind mint mist mix mole moon mop moss moth move mud mug mule
    myth nail name nap navy near neat neck nest net new news newt next nice nine noon nose note oak oar oat
    oil opal open oval oven owl pace pack pad page pair palm pan park path paw pea peak pear pen pet pick
    pie pike pin pine pink pipe plan play plum plus pod poem poet pond pony pool port post pot pour puff
    puma pump push quiz raft rail rain rake ramp ray read red reed reef rest rice rich ride rim ring ripe
    rise road roar robe rock roll roof room root rope rose row ruby rug rule run rush rust safe sail salt
    sand save sea seal seat seed send shed ship shoe shop show side sign silk sing sink six ski skip sky
    sled slow snap snow soap sock soda sofa soft soil song sort soup spin spot star stay stem step stew stop
    sum sun surf swan swim taco tail tale talk tall tank tape taxi tea team tell ten tent test tick tide
    tidy tie tile time tin tiny tip toad toe tool top tour town toy tram tray tree trim trip true tub tuba
    tube tuna tune turn twig twin two type unit van vase vest view vine vote wait walk wall wand warm wash
    wasp wave wax web week well west wide wig wild win wind wing wink wipe wise wish wolf wood wool word
    work worm wrap wren yak yard yarn year yes yoga zero zip zone zoo zoom
""".split()  # noqa: SIM905
