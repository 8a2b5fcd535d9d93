"""Words that show how a conversation is going: English in full, and the commonest in five other languages.

They are matched against text in lower case and without apostrophes.
"""


def _words(*alternatives: str, chinese: str) -> str:
    """Chinese has no spaces, so its words are found anywhere."""
    return rf"\b(?:{'|'.join(alternatives)})\b|{chinese}"


_SOMEONE = "human|person|agent|operator|representative|rep|manager|supervisor|someone|somebody|salesperson|staff"
_GOODS = "orders?|items?|parts?|products?|goods|units?|delivery|shipment|package|parcel|invoice"

PERSON = _words(
    rf"(speak|talk|chat|connect|transfer|put me through)\w*( \w+){{0,2}} (to|with) (\w+ ){{0,2}}({_SOMEONE})",
    r"(real|live|actual) (person|human|agent|people)|human (being|agent|please|help|support)",
    r"(get me|give me|want|need) (an? |your |the )(human|operator|manager|supervisor|representative)",
    r"^(an? )?(human|agent|operator|representative)( please| now)?\W*$|(someone|somebody) (to )?(call|ring|phone) me",
    r"người thật|(gặp|nói chuyện với) (nhân viên|người|quản lý|tư vấn viên)",
    r"(mit|zu) eine[mr] (mensch|mitarbeiter)\w*|hablar con (una? )?(persona|humano|agente|alguien)",
    r"parler (à|avec) (une? )?(humain|personne|conseiller|quelquun)",
    chinese="转人工|人工客服|找人工",
)
ANGER = _words(
    r"angry|furious|upset|annoy\w+|frustrat\w+|disappoint\w+|unhappy|not happy|fed up|sick of|unacceptable|ridiculous",
    r"useless|pathetic|incompetent|outrageous|stupid|idiot\w*|wtf|fuck\w*|(bull)?shit\w*|damn|ugh+|scam|rip ?off",
    r"wast(e|ing) (of )?(my )?time|(terrible|awful|horrible|worst|poor|bad) (customer )?(service|support|experience)",
    r"(this|that|you|service) (is|are|was) (\w+ )?(terrible|awful|horrible|a joke|the worst)|still waiting",
    r"thanks for nothing|bực|tức quá|quá tệ|tệ quá|vô dụng|thất vọng|lừa đảo",
    r"unverschämt\w*|enttäuscht|nutzlos|inaceptable|inútil|pésimo|inacceptable|déçue?",
    chinese="生气|垃圾|骗子|太差|失望|无语|什么态度",
)
LEAVING = _words(
    r"(want|need|demand|expect|give me|wheres|where is) (\w+ ){0,2}refund|refund (me|us|my|our)",
    r"complain\w*|money back|chargeback|legal action|(my|our) (lawyer|solicitor)|sue you|never again",
    r"cancel\w* (my|our|the) (order|account|contract|subscription)|(go|going|buy|business|order) elsewhere",
    r"(another|different) (supplier|vendor)|(your|a) competitor",
    r"khiếu nại|hoàn tiền|hủy đơn|beschwerde|anwalt|reembolso|queja|remboursement|réclamation",
    chinese="投诉|差评|退款",
)
FAULT = _words(
    rf"({_GOODS})( \w+){{0,3}} (is|are|was|were|arrived|came)( \w+)? (broken|damaged|defective|faulty|missing|late)",
    rf"(broken|damaged|defective|faulty|missing|wrong) ({_GOODS})|(charged|billed) (me |us )?twice|overcharged",
    r"(hasnt|havent|not|never)( \w+)? (arrived|received|delivered)|(its|it is|it arrived) (broken|damaged|faulty)",
    r"(nobody|no one)( has)? (called|replied|answered|got back)|stopped working",
    r"bị (hỏng|lỗi)|chưa nhận được|defekt|beschädigt|defectuos[oa]|défectueux",
    chinese="坏了|没收到|发错",
)
CORRECTION = _words(
    r"not what i|i (already|just) (said|told|asked|gave)|i (said|told you)|(i|you) didnt (ask|say|answer|mean)",
    r"(thats|that is|this is|its|youre|you are) (wrong|incorrect|not (right|correct|it|helping|helpful|listening))",
    r"you (dont|do not|didnt) (understand|get)|(doesnt|does not|didnt|did not) (help|answer|work)|not working",
    r"(second|third|fourth|last) time i|for the (second|third|last) time|how many times|never ?mind|forget it",
    r"(not|isnt|wasnt) (very |at all )?helpful|unhelpful|no (help|use)",
    r"i (dont|do not) understand|makes no sense|are you (still )?there",
    r"không phải|sai rồi|đã nói rồi|stimmt nicht|no es lo que|pas ce que",
    chinese="不是这个|不对|我说的是|听不懂|答非所问",
)
NOT_UNDERSTOOD = _words(
    r"(dont|do not|didnt|did not|couldnt|could not|cant|cannot|unable to) (quite )?(understand|catch|get that|follow)",
    r"rephrase|say that again|repeat that|not sure (what you|i understand)|something went wrong|an error",
    r"(cant|cannot|unable to|not able to) (help|assist|answer)|(dont|do not) (know|have (that|this) information)",
    r"(không|chưa) hiểu|nicht verstanden|no (te |le )?(entiendo|entendí)|pas compris",
    chinese="没听懂|不明白您|没有理解|无法理解",
)
UNABLE = _words(
    r"sorry|apolog\w+|unfortunately|im afraid|i am afraid|unable|not able|cannot|cant|could not|couldnt|failed",
    r"unsuccessful|not available|unavailable|(there (are|is|were)|i (have|found)) no|(wasnt|werent|arent) (able|any)",
    r"xin lỗi|rất tiếc|leider|entschuldigung|lo siento|désolée?|malheureusement",
    chinese="抱歉|对不起|不好意思|无法",
)
REFUSAL = _words(
    r"^(no|nope|nah|wait)|actually|rather|wrong|hate\w*|dislike\w*",
    r"(dont|do not|didnt|did not|not) (really )?(want|like|care for|interested|keen)",
    r"^(không|nein|non)",
    chinese="不要|不行|不是",
)
DOUBT = _words(
    r"no|not|never|nothing|(do|does|did|ca|wo|is|was|are|have)nt|but|however|though|không|nhưng|nicht|aber|pero|pas|mais",
    chinese="没有|但是|可是",
)
ALTERNATIVE = _words(
    r"other|another|else|different|instead|(how|what) about|try|khác|andere\w*|otr[oa]|autre", chinese="别的|其他|换"
)
THANKS = _words(
    r"thanks?|thx|thankyou|grateful|appreciate\w*|cheers|cảm ơn|cám ơn|danke|gracias|merci", chinese="谢谢|感谢"
)
PRAISE = _words(
    r"great|perfect|excellent|wonderful|awesome|fantastic|brilliant|lovely|amazing|terrific|helpful|loved?",
    r"(so|very) much|tuyệt|perfekt|perfecto|parfait",
    chinese="太好了|非常",
)
CONTENT = _words(r"good|nice|cool|fine|sure|glad|happy|enjoy\w*|tốt|gut|bien", chinese="好的|不错")
EAGER = "[!\uff01]"
# What takes the goodwill out of a kind word, as in "not so good".
NEGATED = r"\b(no|not|isnt|wasnt|dont)( so| very| that| too| really)? (good|great|nice|sure|happy|fine|love)\b"
SHOUTING = r"\?[?!]|!\?"
DONE = _words(
    r"(is|are|been) (now )?(confirmed|booked|placed|made|sent|done|completed?|resolved|fixed|shipped)",
    r"success(ful(ly)?)?|all set|thành công|erfolgreich|con éxito|avec succès",
    chinese="已经?(为您|帮您)|成功",
)
AGREEMENT = _words(r"^(yes|yeah|yep|sure|ok(ay)?|right|correct|vâng|dạ|ja|sí|oui)", chinese="^(是|对|好)")
# A no in answer to this is not a refusal.
ANYTHING_ELSE = _words(
    r"(any|some)thing (else|more|further)|that (be )?all|(further|more|other) (help|assistance)", chinese="还有"
)
CLOSING = _words(
    r"thanks?|thx|thankyou|cheers|(good ?)?bye|see you|good night|have a \w+ day",
    r"(thats|that is|that will be) (all|it)",
    r"all (i need\w*|for now|set)|nothing (else|more)|will do|you too|unsubscribe",
    r"^(ok(ay)?|great|perfect|fine|got it|noted|no|nope|sounds good)\W*$",
    r"cảm ơn|cám ơn|tạm biệt|danke|gracias|merci",
    chinese="谢谢|再见|^好的?$|^嗯+$",
)
# What makes a message more than a closing, even when it ends with thanks.
REQUEST = r"[?\uff1f]|" + _words(
    r"(can|could|would|will) (you|someone)|please|let me know|send (me|us)|(i|we) (still |also )need",
    r"^(i|we) (need|want)",
    r"^(how|what|when|where|which|why|do you|is there)|vui lòng|bao nhiêu|bitte|por favor",
    chinese="吗|请问|怎么",
)
