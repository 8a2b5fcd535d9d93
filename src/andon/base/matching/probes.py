"""Requests that most catalogs have no entry for. What they score on a catalog shows how much is chance there."""

_SMALL_TALK = """
    thanks | ok | go on | hi
    hey | good afternoon, how are you | nice to meet you | goodbye, talk later | good night | thank you so much
    great job, that helped | sounds good to me | yes please | no thanks | sure, do it | okay, got it | haha nice
    oops, my bad | I am sorry about that | cancel that | ignore my last message | let's start over | keep going
    that is not what I asked for | that didn't work | you made a mistake, fix it | do it one more time | undo that
    explain that more simply | rephrase your answer | give me more detail | show me the next one | I prefer the last one
    what did you mean by that | are you sure | what did I just say | what is your name | are you a robot | who made you
    how do you work | can you hear me | can you help me with something | I have a quick question | give me a minute
    I'll be right back | I'm tired today | I had a lovely day with my family | how is your day going
    say something funny | whatever, it doesn't matter | any thoughts? | this is just a test | here is some background
    sorry for the long message | there is no hurry | I hope that makes sense | that's all for now
"""

# What people put around the point of a long message.
_ASIDES = """
    my boss asked me to take a look at this | my manager wants it done soon | a colleague of mine mentioned it
    we talked about it in a meeting yesterday | I have been in calls all day | I only started this job recently
    the person who used to do this has left | half the office is on holiday | things have been very busy at work
    we are a small company | we have been around for a few years | there are only five of us on the team
    I am not an expert in this | excuse my poor English | this may be a silly question
    I have been stuck on it for days | I searched the web and found nothing useful
    we tried several things and none of them worked | someone recommended you to me | any advice would be welcome
    tell me if you need anything else from me | thanks in advance for your patience | I'm typing this on my phone
    I'm on the train at the moment | my flight was delayed | I just came back from a trip abroad
    we moved house last month | the weather has been awful | I have to pick the children up from school
    my husband says I worry too much | we visited my parents at the weekend | I ran into an old friend
    I was ill last week | I haven't had my coffee yet | I'm about to go for lunch | I stayed up late watching a show
    I went shopping on Saturday | it's a long story | anyway, on to my question | hope you are well
    I need it by the end of the week | I have been meaning to ask for a while
"""

# A catalog may serve a few of these, so only the middle of their scores is used.
_EVERYDAY = """
    how long should pasta boil | a recipe for pancakes without eggs | what can I make for dinner with leftovers
    can I freeze cooked fish | which wine goes with cheese | how do I brew better tea | why did my cake sink
    how do I unblock a shower drain | the fridge is making a humming sound | how to remove mould from a wall
    how do I hang a heavy mirror | my jumper shrank in the wash | the front door lock is sticking
    when should I prune roses | there are ants in the pantry | how do I sew on a button | how to polish leather boots
    the engine light came on while driving | how do I jump start a dead battery | tips for parallel parking
    how often should a puppy be walked | my rabbit has stopped eating | what bird has a red chest
    I have had a headache since this morning | how do I stop hiccups | what helps a sunburn | I can't fall asleep
    my toddler refuses vegetables | a present for my grandmother | what should I write in a birthday card
    how do I braid hair | how many push-ups should I do | how do I learn to swim | how do you tune a violin
    how many players are on a rugby team | how do you play gin rummy | who sang that song from the eighties
    what is on television this evening | suggest a novel for the beach | what should I pack for camping
    is it cold outside | when does the sun set | what is the date today | when does the bakery close
    how do I get to the train station | start a countdown | turn the volume down | send a text to my brother
    put the dentist in my calendar | switch on the heating | how many ounces are in a pound
    what is the square root of 81 | what is the longest river | how many legs does a spider have | why do cats purr
    how big is Jupiter | when did the Titanic sink | what is the plural of moose | another word for happy
    what does my dream about falling mean
"""

_LINES = (_SMALL_TALK + _ASIDES + _EVERYDAY).splitlines()
PROBES = tuple(each.strip() for line in _LINES for each in line.split("|") if each)
