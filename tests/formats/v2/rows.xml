<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="2" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>drawn at random</Name>
    <NumWeights>3</NumWeights>
    <Game rules="2">rows</Game>
    <Features>auto</Features>
  </Parameters>
  <Weights>
    <Weight Index="0" Name="auto.own.mark">0.03</Weight>
    <Weight Index="1" Name="auto.other.mark">0.08</Weight>
    <Weight Index="2" Name="auto.empty">0.03</Weight>
    <Table Name="auto.cells" Encoding="float64le-zlib-base64">eJxbUmDLdX3xgf1AAsjabl8tss79YdUS+1kzQWDl/h1yra8Dd6yDi0P48+wZoACqzv5NIEhm436Iuin7YfoBvucvFA==</Table>
    <Table Name="auto.words" Encoding="float64le-zlib-base64">eJzbIdf6OnDHOnsGKNgB5s/bXy2yzv1h1Zb9MD66/JICW67riw/Yz5oJAjvtPR5WAXVc3B8EVnACqn8KlF4C49vDaLDyh6fsNWP6D33V2ANXBzHvpP0OqLveBIJYG6H2rISqO4JmXgtU/b79UPVQ+Zb9QEcCXbodzoeph/kHZi7MPqh6qHnz7GHhgO4OmDqY+2F8qLENMPcAAEN4qkk=</Table>
    <Table Name="auto.windows" Encoding="float64le-zlib-base64">eJx1V69vFEEYra5Go4tGNyPBFt0/orXFnFh0zRgQa1hTcwnJJu0lzQ6lS44SSAqI6mqw9XC333ub94aemdud2e/H+973Yy6evvl9cNGW10+WL+5PmnQxPad3bze/VXl2ePrpYe8y9nO8P+PztPaxjgXfT+sAeXG+x0o9u3fvj/Z3z3nu+fZ3DXti7YrqyaZvKJDz52Dz5kPIW5ad6bcIObDf9Sbogx3hdzre35z8TntC3s6k54r+hl7agfNqz5BgR5yjv9Pz2r9jXMJvyt+xH87DP8QP+kMP1vDjNuxfhrxbftcdbRz/yH3ED/EHTtCHOCmemXHX8yviCH5hhZ0a/6bSo/K7ZLwzni0pH7irnNG+y+n+ZPPnK/mjcc3AheeBM9bJ3hvyVc83viKeC5y/ftj7Z/Hnyg/YibhEnJLik8mvjdeHpz/Jd83n3vg1VnkO3kbc0sstMD8YP3yHfLHvk+K+Ji5qR8f8AQ7g36utAV/IS+edxaE4zhrXzs5Vdc/rE+VYfjE/3E/N2y7ZGudvKt6inkA/5ChOcx3wOgh84T/yXPN3zk/3z3hclMdnljeN+cW6RH1hT5Xv8FP507CumRzai3q13b775XZ6XVxAv9pz7jgU6wcWN8fjqri/yAvFpU/GK9ZP4Krxar2ekGfeB3A+7GEfsL5dnVP5veVDUywuC9QffK/5tHykjmbGW/dnf6wO0X7EwfsO7NH6NrIvw2/kidXF4vOK5gPj5X4lx0Hj2lVzC/bdDosj42NxLRrHweaYgTzF++hP7BNWl5LOJ4PPBcnnBeCB/qu4r5LHE3Yjjj4nwE7LB6u7uSi+mXkHfdpXrxgn+Kt9dnws3zl/gZ861/XEWfNxoH82X/qc5/OKzwk2n3AOsr7e0l7EAX4GTjb/ZtYHy5dqroIe6yvAtcLL6gP3wTvnv+Wx1Zm5X9mca/rXhueYlEdz/9L+kZ2X1ZwNPmtfbI23Ofl7zdNc5RH0THl3Sx5gH/mo/OjJL+jVPGotzh3ji7kU+95XJznfkj5fPsZnu5/MPLU6TP7h/f/jO9/rINfmbsN75Lwf+ZhU7swPxA3zk9tna3UfwHvMkz7XKn9XrBNev4Cfz33anwfvA8RL/XB++P22nsuAo9Vlu5f7fXFNueE/5xzgoXPJueFxAznGW9Zz61de39pqTgP/cJ9wHGPOK8p/zjOG41nV/7SOjcX5Dr99Dsd71AvXCz2eZ56HXjetXntdS1rf+wo38EfvPS3ws/o5328gF3FXvOa+rvzprH83hlPVZ9JfHD4gsA==</Table>
  </Weights>
  <Layout>
    <Board Tiling="squares" Rows="4 4 4 4" Wrap="no">
      <Content Name="mark" Side="0"/>
      <Content Name="mark" Side="1"/>
      <Content Name="empty"/>
    </Board>
    <Symmetry>12 13 14 15 8 9 10 11 4 5 6 7 0 1 2 3</Symmetry>
    <Symmetry>15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0</Symmetry>
    <Flip>0 4 8 12 1 5 9 13 2 6 10 14 3 7 11 15</Flip>
    <Field Kind="number" Word="16" Shift="1" Low="0" Values="16" Partner="0"/>
    <Field Kind="number" Word="19" Shift="0" Low="0" Values="13" Partner="2"/>
    <Field Kind="number" Word="20" Shift="0" Low="0" Values="13" Partner="1"/>
    <Window>0 0 0 1 0 2 0 3</Window>
    <Window>0 0 1 0 2 0 3 0</Window>
    <Window>0 0 1 1 2 2 3 3</Window>
    <Window>0 0 1 -1 2 -2 3 -3</Window>
    <Window>0 0 0 1 1 0 1 1</Window>
  </Layout>
  <Network Width="4">
    <Table Name="hidden" Encoding="float64le-zlib-base64">eJwtlntUz2ccx7/JWmzi1DAj++ay7IhD6Oy41LczY2eccjiY0fa1ckmFiPEj+7asLGrdl4hvtfyW668LSuFxzSUkxyEW353M5jK0GQ6T7fd69tfnPM/z+Xye9+f9uTyPoij6kObKw4qiaNNSjzulURFz2il1h38d66jEPZyHrDoY9J9Uch5lOaVZ7FOG3ssthzhfMm63lD3tTqlk+Dk4H2Xg1zJH70BW9sKPeqX3BefavL1+E3r7Z57H7sbjbO55GrHXuVY9m85hZ3kkO/ct/3ZnsL/7YB16oaZg/8svDO5fY+HHdHjtBGduK3hE3H1waAXL92FXHmUiv/ECt7LyapVzLer/ruLepAXlzrVx6+4BzmvSd3M+PeEwfkToCezneBdwT2zCcXAMTtkP3laNeJUZ7tLvb4WXwLFuHXzpYzLhQW/auh2Z61qL/ZSaQvQS+jnw73KP/Kjji44Rl0vwKe6/m01ejBnRUqa4liPtEU3ou+fXs/4snviE20LiVW+nkxfh26Maf4VrG9C/80e981xzWUt8elD3U+g7pp6Eh5WztoInLxx75Z1xaZwHG4J4C5skD/GFI4h3y1LJ18thNcjZ9fgz14zcxr2dm2U97f5pH/4254NH+8FBXVkuPWvRS/GAF706+gD4Row4ir8+fvPQq40El/ZBmkPGswI8em1uKfvF1VvgNWiPzNtFAa/6n/fh0Ri6Jpv753WU/A2cCF+mvR36ZpcPwa+d9sdO3fCQelPCf0nFb2LWUeyV8hL0AzodAddXWaVS3/cI+l3fLkK6ryM+I7wVfa3xXA78qrdl/726CK96l3Zy/4U7camrrv6E/rPNGfgd2ybrbKiHrNcosRe7bz7+AVxFtXXY5zdJHp+doK+11yfCo1pQK/ksbJB9NjTsBP42JdNH1upY9MXd3uBUrhTTr1avXVvgt/A0faaF1rG2CgJlP9gCqF9z2BvgMTrOruDcJ4s+Mm4+lfd0dpBXc9fwJPQf/Uidqb/GwZ+yegZ+xdTMxcQzJ/sY8T2IOY0M/wW/psctWX9ByeBVp8ZSH+rGvt+zXvsEPUMdmYzek+2NrC9Fo6+ICdXgTisrpq76LUti/e0A+lS8U0Iday/KqV8RNp58m6/bYrF/2Uqfm5c3FYLrZacl8NPyNBd5/RRx66eav0Z/hwoefXor58aU31PAGTe4DNwRAdShuJQP7+rZPvSJSBq0lXtGdSvCz7Mh+9kva78Rnr09YuHzsRvzWfNKAKd4GGbHr30kvGipU4lHnfHPSc77P8zH/sjYGvwOm8A9ampAIrz/VUE+tOp47M1PMr4DxzQb+RWJ/9AXRus2eZ67SvZHlp08625mMPvHu1E/amQZfGm/LajAfn5f+LdWtdInZmgm81rN/5x5JWoHxHNeYedcPA6mTpSSSOaI6n/1GrwHJCwmnpjL7FslmpyfQQ2V+H2SuIv4u8fJullRyrzWW7bNQ6+qQNavkUadiaW58KeKQ/SPunfSQfxPfgXf1pHIGPTe+nQzfM65TD+qy0Lg21rYiB+j7XPmttHBlge/cUvgW796OZ31yUT29Q1e1LVo84FHff418mvZA5mP5s6mC8Txdz11ajQ+Yy5oVwb+yHn2jZ3EvbT/efxEtTA/1Cc5y5HrXWT/Lt8PH1q7HfIdCplJ/2hvvi/rL6src9hwT+V+xe3gYXAMP0u/GMM9M+Ahei/1o0UNSMBPWi15FD0riVepyiceNTyHehV6XzkXw2/Tl8r6UbzDqvdD9K0rPp/hb3cLa1HaRh3pVRnfg2P09FLsxr1LP1jN5eTHep4u3/cgX/4FludseBVaP/g3M3vzn9Dr83hHRaaNuaKZnjZ42FDAXFWDBzFHlcCn8C0OJFO/xou5a8GZM7EEf+4XJX9f+55BL3ERcehZvzMPtMVH5RwfE5ZAnpbtkXFOKuE/Ys32qZT5jfl/DrvCm9k71Mb9Lt7yHzRsFji0j3yLZX31IL/CrT19o/8s+VM6eETid+wm4hcL1lCvxjIv6d/wx87ocwd/6tnx8v0bPZQ5o+a9xv9E8Xou52jL+lngaSiHDzOiTwH21+fJd3tHDHqGdwD/I21bd/n+2fK4V5x8Lv0lTeHdtLJz0VPHL+L906f5NYDTkU496DfreH+MulbsteyR8KHfc+Ndt86GUn+K60zpb08p/0XV6w79Jjo3SzvXaPpDfy8QPaM0Wc6l5R/TH9rchbL/AtNYq/aIYuL1C7nIed4S6ljsqyFOJcfG/erKkFxkpAtxabcmR6LfFgH/ZmkM74lS80D+L17F807o3ezEJ/zOmNxzvpG8mXO2y39O2LjKoH8BzFi/pA==</Table>
    <Table Name="bias" Encoding="float64le-zlib-base64">eJxjYGBYMHPmTXsGHDQAsQALqQ==</Table>
    <Table Name="output" Encoding="float64le-zlib-base64">eJwBIADf//3HGJj6sNu/T+vSCAqB4r/xhlQ1VsvZv1H35HHzAuC/SjAT4w==</Table>
  </Network>
</EvaluationWeights>
